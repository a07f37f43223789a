//! The route as a line of stations, a band for each phase.

use git_aidlc::model::engine::{StageState, State};
use git_aidlc::model::text;
use git_aidlc::model::workflow::Stage;
use maud::{Markup, html};

const PER_ROW: usize = 7;
const STATION_WIDTH: usize = 130;
const ROW_HEIGHT: usize = 92;
const HEADING_HEIGHT: usize = 28;
const NAME_WIDTH: usize = 18;

pub fn route(state: &State) -> Markup {
    let cursor = state.cursor(None).map(|(_, place)| place);
    let stages: Vec<&Stage> = state.stages().collect();
    let mut bands = Vec::new();
    let mut top = 0;
    for phase in stages.chunk_by(|a, b| a.phase == b.phase) {
        let name = state.route.workflow.phase_of(phase[0]).map_or("", |phase| &phase.name);
        bands.push(html! { text.phase x="0" y=(top + 16) { (text::printable(name)) } });
        top += HEADING_HEIGHT;
        for row in phase.chunks(PER_ROW) {
            bands.push(html! {
                g transform={ "translate(0 " (top + 16) ")" } {
                    line x1="0" x2=(centre_of(row.len() - 1)) {}
                    @for (column, stage) in row.iter().enumerate() {
                        (station(stage, state.overall_state(stage, cursor.as_ref()), centre_of(column)))
                    }
                }
            });
            top += ROW_HEIGHT;
        }
    }
    html! {
        svg viewBox={ "0 0 " (PER_ROW * STATION_WIDTH) " " (top) } role="img"
            aria-label="The route and each stage's state" {
            @for band in bands { (band) }
        }
    }
}

fn centre_of(column: usize) -> usize {
    column * STATION_WIDTH + STATION_WIDTH / 2
}

fn station(stage: &Stage, state: StageState, x: usize) -> Markup {
    let sign = match state {
        StageState::Done => "✓",
        StageState::Skipped => "–",
        StageState::Awaiting => "?",
        StageState::Stale | StageState::Revising => "!",
        StageState::Active => "•",
        StageState::Pending => "",
    };
    html! {
        g class=(state) transform={ "translate(" (x) " 0)" } {
            title { (text::printable(&stage.number)) " " (stage.slug) ": " (state) }
            circle r="12" {}
            text.sign y="5" { (sign) }
            @for (row, words) in textwrap::wrap(&text::printable(&stage.name), NAME_WIDTH).iter().take(3).enumerate() {
                text y=(31 + 15 * row) { (words) }
            }
        }
    }
}
