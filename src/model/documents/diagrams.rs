//! Diagrams: broken Mermaid is a problem; the conventions for ASCII art are advice.

use merman_core::{Error, SemanticParser};

use super::Problem;
use super::markdown::{self, Document, Fence, words};
use crate::model::text;

pub fn problems(text: &str) -> Vec<Problem> {
    markdown::fences(text).iter().filter(|fence| fence.language == "mermaid").filter_map(syntax_problem).collect()
}

/// A diagram passes if it uses a type or a feature that the parser was built without.
fn syntax_problem(fence: &Fence) -> Option<Problem> {
    if fence.content.trim().is_empty() {
        return Some(Problem::new(fence.line, "this Mermaid diagram is empty"));
    }
    let diagnostic = match SemanticParser::new().parse_diagram_sync(&fence.content) {
        Err(Error::DiagramParse { diagnostic, .. }) => diagnostic,
        // Mermaid gives each new type this ending, so one that is newer than our parser passes.
        Err(Error::DetectType(_)) if !fence.content.contains("-beta") => {
            return Some(Problem::new(
                fence.line + 1,
                "this Mermaid diagram doesn't begin with a type, such as `flowchart TD`",
            ));
        }
        _ => return None,
    };
    // How many edges a diagram may have is a setting of the viewer.
    if diagnostic.message().contains("maxEdges") {
        return None;
    }
    let before_error = diagnostic.span().and_then(|span| fence.content.get(..span.start)).unwrap_or_default();
    let line = fence.line + before_error.trim_end().lines().count().max(1);
    let cause = text::printable(&text::shortened(diagnostic.message(), 120));
    Some(Problem::new(line, format!("this Mermaid diagram is broken: {cause}")))
}

pub fn advice(text: &str) -> Vec<Problem> {
    let document = Document::parse(text);
    let drawings = document.fences.iter().filter(|fence| matches!(fence.language.as_str(), "" | "text" | "ascii"));
    let mut advice: Vec<Problem> = drawings.filter_map(drawing_advice).collect();
    let unexplained =
        document.fences.iter().find(|fence| fence.language == "mermaid" && !is_explained(&document, fence));
    if let Some(diagram) = unexplained
        && !has_text_alternative(&document)
    {
        advice.push(Problem::new(
            diagram.line,
            "follow this diagram with a text alternative: a sentence that says the same",
        ));
    }
    advice
}

/// Tells whether prose comes next, and not a heading or another block.
fn is_explained(document: &Document, diagram: &Fence) -> bool {
    let first_below = document.prose.partition_point(|line| line.number <= diagram.line);
    let Some(next_line) = document.prose[first_below..].iter().find(|line| !line.is_blank()) else { return false };
    let next_fence = document.fences.get(document.fences.partition_point(|fence| fence.line <= diagram.line));
    let is_sentence = next_line.heading().is_none() && next_line.text.contains(char::is_alphabetic);
    is_sentence && next_fence.is_none_or(|fence| next_line.number < fence.line)
}

fn has_text_alternative(document: &Document) -> bool {
    const NAMES: [&str; 7] =
        ["text alternative", "text fallback", "text version", "in words", "テキスト", "文本", "텍스트"];
    if document.fences.iter().any(|fence| fence.content.contains("accDescr")) {
        return true;
    }
    document.prose.iter().any(|line| {
        let wording = words(line.text).join(" ");
        NAMES.iter().any(|name| wording.contains(name))
    })
}

fn drawing_advice(fence: &Fence) -> Option<Problem> {
    let advise = |index: usize, message| Some(Problem::new(fence.line + 1 + index, message));
    let lines: Vec<&str> = fence.content.lines().map(str::trim_end).collect();
    // A listing of folders uses `├` and `└`, but never a top corner.
    if let Some(index) = lines.iter().position(|line| line.contains(['┌', '╔', '╭', '┏'])) {
        return advise(index, "draw boxes with + - | ^ v < >: box-drawing characters vary in width between fonts");
    }
    let is_border = |line: &str| line.trim_start().starts_with("+-") && line.ends_with("-+");
    let first_border = lines.iter().position(|line| is_border(line))?;
    if let Some(index) = lines.iter().position(|line| line.contains('\t')) {
        return advise(index, "use spaces in a diagram: tabs vary in width between editors");
    }
    let mut width = 0;
    for (index, line) in lines.iter().enumerate().skip(first_border) {
        let is_side = line.is_ascii() && line.ends_with('|') && line.contains(char::is_alphanumeric);
        if is_border(line) {
            width = line.len();
        } else if is_side && line.trim_start().starts_with('|') && line.len() != width {
            return advise(index, "this line of the box is not as wide as its border");
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::documents::as_saved;

    #[test]
    fn only_a_syntax_error_is_a_problem() {
        let many_edges = format!("graph TD\n{}", "a --> b\n".repeat(600));
        for (diagram, expected) in [
            ("graph TD\n  A --> B\n  B[open --> C", &[4][..]),
            ("flowchart TD\n  A[\"a<br/>b\"] --> B\n  style A fill:#fff\n  B --> C[call (x)]", &[5]),
            ("sequenceDiagram\n  A->>B", &[3]),
            ("", &[1]),
            ("graph TD\n  A>odd] --> B{{\"x<br/>y\"}} -.-> 在庫[在庫（x）]\n  click A \"https://example.com\"", &[]),
            ("---\ntitle: x\n---\nflowchart LR\n  a & b --> c@{ shape: rect }", &[]),
            ("sequenceDiagram\n  A->>+B: (hi\n  Note over A: [x", &[]),
            ("erDiagram\n  A ||--o{ B : has", &[]),
            (
                "erDiagram\n  A {\n    string id PK \"the key\"\n    decimal(10,2) price\n  }\n  A }o..o| 在庫 : \"is in\"",
                &[],
            ),
            ("erDiagram\n  A ||--o{ B", &[3]),
            ("classDiagram\n  class A~T~ {\n    <<interface>>\n    +add(a: int) List~int~\n  }\n  A <|-- B : is", &[]),
            ("classDiagram\n  class A {\n    +add()", &[4]),
            ("stateDiagram-v2\n  [*] --> Open\n  Open --> Shut: close (x)\n  state Shut {\n    a --> b\n  }", &[]),
            ("stateDiagram-v2\n  [*] -->", &[3]),
            ("%% a remark\npie title Pets\n  \"Dogs\" : 3", &[]),
            ("gantt\n  title A", &[]),
            ("mindmap\n  root((a))", &[]),
            ("C4Context\n  title A", &[]),
            ("zenuml\n  A->B: hi", &[]),
            ("flowchat TD\n  A --> B", &[2]),
            ("A --> B", &[2]),
            ("someFutureDiagram-beta\n  ((", &[]),
            (&many_edges, &[]),
        ] {
            for text in as_saved(&format!("```mermaid\n{diagram}\n```\n")) {
                assert_eq!(problems(&text).iter().map(|problem| problem.line).collect::<Vec<_>>(), expected, "{text}");
            }
        }
    }

    #[test]
    fn advice_names_the_line() {
        for (text, expected) in [
            ("```\n+---+\n| a |\n+---+\n```", &[][..]),
            ("```\n+---+\n| ab |\n+---+\n```", &[3]),
            ("```\n+---+\n|\ta |\n+---+\n```", &[3]),
            ("```\n┌─┐\n```", &[2]),
            ("```\nsrc\n└── a\n```", &[]),
            ("```mermaid\ngraph TD\n```", &[1]),
            ("```mermaid\ngraph TD\n```\nA calls B.", &[]),
            ("```mermaid\ngraph TD\n```\n\n在庫を数える。\n\n```mermaid\ngraph TD\n```\n\n---", &[7]),
            ("```mermaid\ngraph TD\n```\n## Next\nOther things.", &[1]),
            ("```mermaid\ngraph TD\n```\n```sh\nls\n```\nThat lists them.", &[1]),
            ("```mermaid\ngraph TD\n```\n### Text Alternative", &[]),
        ] {
            assert_eq!(advice(text).iter().map(|problem| problem.line).collect::<Vec<_>>(), expected, "{text}");
        }
    }
}
