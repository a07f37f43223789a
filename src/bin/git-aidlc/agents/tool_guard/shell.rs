//! Splits a shell script into its simple commands. It expands nothing, and never fails.

use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

/// Substitutions nested deeper than this are read as text.
const DEEPEST: usize = 32;

/// One program with its arguments and redirections, with the quotes taken off.
#[derive(Debug, Default)]
pub struct SimpleCommand {
    pub words: Vec<String>,
    /// Its output is redirected to these paths.
    pub outputs: Vec<String>,
    /// This is the text of its here-documents and here-strings.
    pub input: String,
}

/// A script is a flat list of these, in the order in which the shell would reach them.
#[derive(Debug)]
pub enum ScriptPart {
    Run(SimpleCommand),
    /// A subshell begins, which has a working folder of its own.
    EnterSubshell,
    LeaveSubshell,
}

pub fn parse(script: &str) -> Vec<ScriptPart> {
    let mut parser = ScriptParser { chars: script.chars().peekable(), parts: Vec::new(), depth: 0 };
    parser.list(None);
    parser.parts
}

/// Reads a script once, from left to right. Each method consumes the construct that it is named after.
struct ScriptParser<'a> {
    chars: Peekable<Chars<'a>>,
    parts: Vec<ScriptPart>,
    depth: usize,
}

/// Holds what has been read of the current line and is not complete yet.
#[derive(Default)]
struct PendingLine {
    command: SimpleCommand,
    /// These end the here-documents of `command`.
    delimiters: Vec<String>,
    /// These belong to the line's earlier commands.
    awaited: Vec<AwaitedDocument>,
}

/// A here-document that a command has announced, and whose body follows the end of the line.
struct AwaitedDocument {
    delimiter: String,
    /// The command that reads the document has this position among the script's parts.
    reader: usize,
}

impl ScriptParser<'_> {
    /// Reads commands up to `closer`, which ends a subshell, or else to the end of the script.
    fn list(&mut self, closer: Option<char>) {
        let mut line = PendingLine::default();
        while let Some(&c) = self.chars.peek() {
            if Some(c) == closer {
                self.chars.next();
                break;
            }
            match c {
                '#' => self.skip_while(|c| c != '\n'),
                '<' | '>' => self.redirection(&mut line, closer),
                ' ' | '\t' | '\r' => {
                    self.chars.next();
                }
                '\n' | ';' | '|' | '&' | '(' | ')' => self.separator(&mut line),
                _ => {
                    if let Some(word) = self.word(closer)
                        && !self.is_file_descriptor(&word)
                    {
                        line.command.words.push(word);
                    }
                }
            }
        }
        self.finish_command(&mut line);
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        while self.chars.next_if(|&c| is_skipped(c)).is_some() {}
    }

    /// Whether the word just read is a number that belongs to a redirection, like the 2 of `2>log`.
    fn is_file_descriptor(&mut self, word: &str) -> bool {
        matches!(self.chars.peek(), Some('<' | '>')) && word.parse::<u8>().is_ok()
    }

    fn separator(&mut self, line: &mut PendingLine) {
        let separator = self.chars.next();
        // `&>` is a redirection, so the command goes on.
        if separator == Some('&') && self.chars.peek() == Some(&'>') {
            return;
        }
        self.finish_command(line);
        match separator {
            Some('\n') => {
                for document in take(&mut line.awaited) {
                    self.here_document(&document);
                }
            }
            Some('(') => self.subshell(')'),
            _ => {}
        }
    }

    fn finish_command(&mut self, line: &mut PendingLine) {
        for delimiter in line.delimiters.drain(..) {
            line.awaited.push(AwaitedDocument { delimiter, reader: self.parts.len() });
        }
        self.parts.push(ScriptPart::Run(take(&mut line.command)));
    }

    fn subshell(&mut self, closer: char) {
        if self.depth < DEEPEST {
            self.depth += 1;
            self.parts.push(ScriptPart::EnterSubshell);
            self.list(Some(closer));
            self.parts.push(ScriptPart::LeaveSubshell);
            self.depth -= 1;
        }
    }

    fn redirection(&mut self, line: &mut PendingLine, closer: Option<char>) {
        let operator: String = std::iter::from_fn(|| self.chars.next_if(|c| "<>&|".contains(*c))).collect();
        if self.chars.next_if_eq(&'(').is_some() {
            // This is a process substitution, such as `<(command)`.
            self.subshell(')');
            return;
        }
        if operator == "<<" {
            // `<<-` differs only in the indentation that it allows.
            self.chars.next_if_eq(&'-');
        }
        self.skip_while(|c| matches!(c, ' ' | '\t'));
        let Some(operand) = self.word(closer) else { return };
        match operator.as_str() {
            "<<" => line.delimiters.push(operand),
            "<<<" => line.command.input.push_str(&operand),
            // `>&2` and `>&-` name no file.
            ">&" if operand == "-" || operand.parse::<u8>().is_ok() => {}
            _ if operator.contains('>') => line.command.outputs.push(operand),
            _ => {}
        }
    }

    fn here_document(&mut self, document: &AwaitedDocument) {
        while self.chars.peek().is_some() {
            let line: String = self.chars.by_ref().take_while(|&c| c != '\n').collect();
            if line.trim() == document.delimiter {
                return;
            }
            if let Some(ScriptPart::Run(command)) = self.parts.get_mut(document.reader) {
                command.input.push_str(&line);
                command.input.push('\n');
            }
        }
    }

    /// Returns `None` where there was only a line continuation.
    fn word(&mut self, closer: Option<char>) -> Option<String> {
        let mut word: Option<String> = None;
        while let Some(c) = self.chars.next_if(|&c| Some(c) != closer && !" \t\r\n;|&()<>".contains(c)) {
            if c == '\\' && self.chars.next_if_eq(&'\n').is_some() {
                continue;
            }
            let word = word.get_or_insert_default();
            match c {
                '\\' => word.extend(self.chars.next()),
                '\'' => word.extend(self.chars.by_ref().take_while(|&c| c != '\'')),
                '$' if self.chars.next_if_eq(&'\'').is_some() => self.escaped_quote(word),
                '"' => self.double_quote(word),
                _ => self.expandable(c, word),
            }
        }
        word
    }

    /// Reads the rest of `$'...'`, in which a backslash can escape the quote.
    fn escaped_quote(&mut self, word: &mut String) {
        while let Some(c) = self.chars.next() {
            match c {
                '\'' => break,
                '\\' => word.extend(self.chars.next()),
                _ => word.push(c),
            }
        }
    }

    fn double_quote(&mut self, word: &mut String) {
        while let Some(c) = self.chars.next() {
            match c {
                '"' => break,
                '\\' => {
                    // Before any other character, the backslash stands for itself.
                    let escaped = self.chars.next_if(|c| matches!(c, '"' | '\\' | '$' | '`'));
                    word.push(escaped.unwrap_or('\\'));
                }
                _ => self.expandable(c, word),
            }
        }
    }

    /// Adds `c` to the word, unless it opens a substitution. The commands of a substitution become parts of the
    /// script, and a `$` stands in the word for their unknown output.
    fn expandable(&mut self, c: char, word: &mut String) {
        if c == '`' {
            self.subshell('`');
            word.push('$');
        } else if c == '$' && self.chars.next_if_eq(&'(').is_some() {
            self.subshell(')');
            word.push('$');
        } else {
            word.push(c);
        }
    }
}
