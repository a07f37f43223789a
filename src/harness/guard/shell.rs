//! Splits a shell script into its simple commands. It expands nothing, and never fails.

use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

/// Substitutions nested deeper than this are read as text.
const DEEPEST: usize = 32;

#[derive(Debug, Default)]
pub struct Command {
    pub words: Vec<String>,
    /// Where its output is redirected to.
    pub outputs: Vec<String>,
    /// Its here-documents and here-strings.
    pub input: String,
}

#[derive(Debug)]
pub enum Step {
    Run(Command),
    /// The bounds of a subshell, which has a working folder of its own.
    Enter,
    Leave,
}

pub fn steps(script: &str) -> Vec<Step> {
    let mut parser = Parser { chars: script.chars().peekable(), steps: Vec::new(), depth: 0 };
    parser.list(None);
    parser.steps
}

struct Parser<'a> {
    chars: Peekable<Chars<'a>>,
    steps: Vec<Step>,
    depth: usize,
}

/// What is being read on one line.
#[derive(Default)]
struct Line {
    command: Command,
    /// The delimiters of the command's here-documents.
    delimiters: Vec<String>,
    /// Here-documents whose bodies follow the line: a delimiter, and the step that reads it.
    awaited: Vec<(String, usize)>,
}

impl Parser<'_> {
    fn list(&mut self, closer: Option<char>) {
        let mut line = Line::default();
        while let Some(&c) = self.chars.peek() {
            if Some(c) == closer {
                self.chars.next();
                break;
            }
            match c {
                '#' => while self.chars.next_if(|&c| c != '\n').is_some() {},
                '<' | '>' => self.redirection(&mut line, closer),
                ' ' | '\t' | '\r' => drop(self.chars.next()),
                '\n' | ';' | '|' | '&' | '(' | ')' => self.separator(&mut line),
                _ => {
                    let word = self.word(closer);
                    let is_descriptor = matches!(self.chars.peek(), Some('<' | '>'))
                        && word.as_ref().is_some_and(|word| word.parse::<u8>().is_ok());
                    line.command.words.extend(word.filter(|_| !is_descriptor));
                }
            }
        }
        self.finish(&mut line);
    }

    fn separator(&mut self, line: &mut Line) {
        let separator = self.chars.next();
        if separator == Some('&') && self.chars.peek() == Some(&'>') {
            return;
        }
        self.finish(line);
        match separator {
            Some('\n') => take(&mut line.awaited).into_iter().for_each(|(end, step)| self.here_document(&end, step)),
            Some('(') => self.subshell(')'),
            _ => {}
        }
    }

    fn finish(&mut self, line: &mut Line) {
        line.awaited.extend(line.delimiters.drain(..).map(|delimiter| (delimiter, self.steps.len())));
        self.steps.push(Step::Run(take(&mut line.command)));
    }

    fn subshell(&mut self, closer: char) {
        if self.depth < DEEPEST {
            self.depth += 1;
            self.steps.push(Step::Enter);
            self.list(Some(closer));
            self.steps.push(Step::Leave);
            self.depth -= 1;
        }
    }

    fn redirection(&mut self, line: &mut Line, closer: Option<char>) {
        let operator: String = std::iter::from_fn(|| self.chars.next_if(|c| "<>&|".contains(*c))).collect();
        if self.chars.next_if_eq(&'(').is_some() {
            return self.subshell(')');
        }
        self.chars.next_if(|&c| c == '-' && operator == "<<");
        while self.chars.next_if(|c| matches!(c, ' ' | '\t')).is_some() {}
        let Some(operand) = self.word(closer) else { return };
        match operator.as_str() {
            "<<" => line.delimiters.push(operand),
            "<<<" => line.command.input.push_str(&operand),
            ">&" if operand == "-" || operand.parse::<u8>().is_ok() => {}
            _ if operator.contains('>') => line.command.outputs.push(operand),
            _ => {}
        }
    }

    fn here_document(&mut self, delimiter: &str, step: usize) {
        while self.chars.peek().is_some() {
            let line: String = self.chars.by_ref().take_while(|&c| c != '\n').collect();
            if line.trim() == delimiter {
                return;
            }
            if let Some(Step::Run(command)) = self.steps.get_mut(step) {
                command.input.extend([&line, "\n"]);
            }
        }
    }

    /// `None` where there was only a line continuation.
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

    fn escaped_quote(&mut self, word: &mut String) {
        while let Some(c) = self.chars.next().filter(|&c| c != '\'') {
            word.extend(if c == '\\' { self.chars.next() } else { Some(c) });
        }
    }

    fn double_quote(&mut self, word: &mut String) {
        while let Some(c) = self.chars.next().filter(|&c| c != '"') {
            match c {
                '\\' => word.push(self.chars.next_if(|c| "\"\\$`".contains(*c)).unwrap_or(c)),
                _ => self.expandable(c, word),
            }
        }
    }

    /// A substitution's commands become steps, and leave a `$` in the word.
    fn expandable(&mut self, c: char, word: &mut String) {
        match c {
            '`' => self.subshell('`'),
            '$' if self.chars.next_if_eq(&'(').is_some() => self.subshell(')'),
            _ => return word.push(c),
        }
        word.push('$');
    }
}
