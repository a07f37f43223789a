//! Writes text so that GitHub and GitLab show it as it is, with an escape only where they would not.

use git_aidlc::model::documents::excerpt::{Block, Span};
use git_aidlc::model::{secrets, text};

/// A line is cut at this many characters.
const LONGEST_LINE: usize = 500;
const MOST_LINES_OF_CODE: usize = 12;

/// Writes a block's spans as one line, which may stand at the start of a paragraph or an item.
pub fn line(block: &Block) -> String {
    let whole = block.text();
    let mut room = LONGEST_LINE;
    let mut line = String::new();
    for span in &block.spans {
        let (Span::Text(content) | Span::Code(content)) = span;
        let shown = text::printable(&text::shortened(&secrets::mask(content), room));
        match span {
            Span::Text(_) if line.is_empty() => line += &at_line_start(escaped(shown.trim_start(), &whole)),
            Span::Text(_) => line += &escaped(&shown, &whole),
            Span::Code(_) => {
                // Two code spans that touch would be read as other delimiters.
                if line.ends_with('`') {
                    line.push(' ');
                }
                line += &code(&shown);
            }
        }
        match room.checked_sub(content.chars().count()) {
            Some(0) if whole.chars().count() > LONGEST_LINE => return line + "…",
            Some(left) => room = left,
            None => break,
        }
    }
    line.trim_end().to_owned()
}

/// Writes words for a cell of a table, or for the label of a link. Neither can hold a code span safely.
pub fn cell(words: &str) -> String {
    let shown = text::printable(&text::shortened(&text::on_one_line(words), 200));
    escaped(&shown, &shown).replace('|', "\\|")
}

pub fn code(content: &str) -> String {
    let ticks = "`".repeat(longest_run_of_backticks(content) + 1);
    let padding = if content.contains('`') { " " } else { "" };
    format!("{ticks}{padding}{content}{padding}{ticks}")
}

/// Writes a fenced block. It is indented by a space, so that GitLab takes none of its lines for a quick action.
pub fn listing(content: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(content).max(2) + 1);
    let mut listing = format!(" {fence}\n");
    for line in secrets::mask(content).lines().take(MOST_LINES_OF_CODE) {
        listing += &format!(" {}\n", text::printable(&text::shortened(&line.replace('\t', "    "), 200)));
    }
    if content.lines().count() > MOST_LINES_OF_CODE {
        listing += " …\n";
    }
    format!("{listing} {fence}")
}

fn longest_run_of_backticks(content: &str) -> usize {
    content.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// `whole_line` holds `piece`. Some marks mean something only where the line has two of them.
fn escaped(piece: &str, whole_line: &str) -> String {
    let mut escaped = String::new();
    for (index, c) in piece.char_indices() {
        let before = &piece[..index];
        let after = &piece[index + c.len_utf8()..];
        if c == '<' && !after.starts_with(' ') {
            escaped += "&lt;";
            continue;
        }
        if is_markup(before, c, after, whole_line) {
            escaped.push('\\');
        }
        escaped.push(c);
        let is_mention = c == '@' && !before.ends_with(|c: char| c.is_ascii_alphanumeric()) && !after.starts_with(' ');
        if is_mention {
            // No backslash stops a mention, but an empty comment after the `@` does.
            escaped += "<!---->";
        }
    }
    escaped
}

fn is_markup(before: &str, c: char, after: &str, whole_line: &str) -> bool {
    let stands_alone = before.ends_with(' ') && after.starts_with(' ');
    match c {
        '`' => true,
        '\\' => !after.starts_with(char::is_alphanumeric),
        '*' => !stands_alone,
        '_' => {
            let is_inside_a_word = before.trim_end_matches('_').ends_with(char::is_alphanumeric)
                && after.trim_start_matches('_').starts_with(char::is_alphanumeric);
            !stands_alone && !is_inside_a_word
        }
        '~' | '$' => whole_line.matches(c).count() > 1,
        // These would be a footnote, or on GitLab a wiki link or an inline diff.
        '[' => after.starts_with(['^', '[', '+', '-']),
        '{' => after.starts_with(['+', '-']),
        '(' => before.ends_with(']'),
        '&' => is_name_ending_in(after, ';'),
        ':' if after.starts_with("//") => !is_plain_address(after, whole_line),
        ':' => is_name_ending_in(after, ':') && !before.ends_with(char::is_alphanumeric),
        '.' => before.ends_with("www") && !is_plain_address(after, whole_line),
        _ => false,
    }
}

/// A forge links an address up to the next space. That is harmless, unless it swallows an escape or the start
/// of a code span on the way.
fn is_plain_address(rest: &str, whole_line: &str) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "/.,-_%=?#)".contains(c));
    after.starts_with(' ') || (after.is_empty() && whole_line.ends_with(rest))
}

/// Whether `text` starts like the rest of an entity, such as `amp;`, or of an emoji, such as `tada:`.
fn is_name_ending_in(text: &str, end: char) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "#_+-".contains(c));
    rest.len() < text.len() && rest.starts_with(end)
}

/// Keeps a line from opening a block, and from being one of GitLab's quick actions.
fn at_line_start(line: String) -> String {
    let first_word = line.split(' ').next().unwrap_or_default();
    if let Some(number) = first_word.strip_suffix(['.', ')'])
        && !number.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        return format!("{number}\\{}", &line[number.len()..]);
    }
    let is_marker = !first_word.is_empty() && first_word.chars().all(|c| "#-+=:".contains(c));
    if is_marker || line.starts_with(['>', '/', '[', '|']) { format!("\\{line}") } else { line }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    fn as_line(words: &str) -> String {
        line(&Block::item(words))
    }

    #[test]
    fn ordinary_text_needs_no_escape() {
        for words in [
            "FR1: add() adds, and snake_case stays!",
            "--fix a < b & c > d, 2 * 3 and items[0] (#12) at 10:30:15",
            "about ~5 ms for $3 in C:\\temp {a} | b, to a@example.com",
            "`<b>*x*</b>` is code",
            "see https://example.com/a_b?c=1 and www.example.com",
        ] {
            assert_eq!(as_line(words), words);
        }
    }

    /// Every string of up to four of these pieces is read back by a Markdown parser as the same text.
    #[test]
    fn any_text_stays_text() {
        let pieces = ["*", "_", "[", "]", "(", "<", ">", "\\", "&", "lt;", "~", "#", "-", "1.", "!", ":", "a", " "];
        let mut texts = vec![String::new()];
        for _ in 0..4 {
            texts = texts.iter().flat_map(|text| pieces.map(|piece| format!("{text}{piece}"))).collect();
        }
        texts.extend(["[a](b)", "![a](b)", "[a]: b", "<a@b.c>", "a `` b", "__init__", "~~a~~"].map(String::from));
        for words in texts {
            let markdown = as_line(&words);
            let mut read = String::new();
            for event in Parser::new_ext(&markdown, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES) {
                match event {
                    Event::Text(text) => read += &text,
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    markup => panic!("{words:?} became {markdown:?}, which has {markup:?}"),
                }
            }
            assert_eq!(read, text::printable(&Block::item(&words).text()), "{markdown:?}");
        }
    }

    #[test]
    fn nothing_mentions_anyone_or_acts() {
        assert_eq!(as_line("/merge for @all :tada:"), "\\/merge for @<!---->all \\:tada:");
        assert_eq!(as_line("http://a.example/`<b>`"), "http\\://a.example/`<b>`");
        assert_eq!(listing("/merge\n```"), " ````\n /merge\n ```\n ````");
    }
}
