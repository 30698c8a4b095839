//! What the compiler or `timeline` printed: prose, which wraps, and pictures, which scroll.

use maud::{Markup, html};

/// How wide the terminal is for which `timeline` draws, and what fits the text of a page.
pub const COLUMNS: usize = 84;

#[derive(Debug, PartialEq)]
enum Part {
    Prose(String),
    /// Lines that line up in columns: a timeline, or source with marks under it.
    Picture(String),
}

pub fn message(lines: &[impl AsRef<str>]) -> Markup {
    let parts = parts(lines.iter().map(AsRef::as_ref));
    let is_wide = |part: &Part| match part {
        Part::Picture(text) => text.lines().any(|line| line.chars().count() > COLUMNS),
        Part::Prose(_) => false,
    };
    html! {
        pre.message.wide[parts.iter().any(is_wide)] { samp { @for part in &parts {
            @match part {
                Part::Prose(text) => span.line { (text) "\n" },
                Part::Picture(text) => span.picture tabindex="0" { (text) "\n" },
            }
        } } }
    }
}

fn parts<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Part> {
    let (mut parts, mut above) = (Vec::new(), "");
    for line in lines {
        // Both draw a bar between a row and its name or number.
        let has_bar = line.contains(" |");
        // `timeline` wraps its findings, under its picture. A program's own lines are above that.
        let goes_on =
            was_wrapped(above, line) && parts.iter().any(|it| matches!(it, Part::Picture(_)));
        match parts.last_mut() {
            Some(Part::Picture(text)) if has_bar || belongs_below(line) => {
                text.extend(["\n", line]);
            }
            _ if has_bar => parts.push(Part::Picture(line.into())),
            Some(Part::Prose(text)) if goes_on => text.extend([" ", line.trim()]),
            _ => parts.push(Part::Prose(line.into())),
        }
        above = line;
    }
    parts
}

/// A scale, a legend, or a line that the compiler leaves out or would add. Its notes are prose.
fn belongs_below(line: &str) -> bool {
    let is_note = line.trim_start().starts_with("= ");
    line.starts_with(|first: char| matches!(first, ' ' | '.' | '0'..='9')) && !is_note
}

/// Whether a sentence goes on in `line`, because its first word did not fit the line `above`.
fn was_wrapped(above: &str, line: &str) -> bool {
    let Some(word) = line.split_whitespace().next() else { return false };
    let (used, needed) = (above.chars().count(), word.chars().count() + 1);
    let is_mark = matches!(word, "-" | "+" | "=" | "-->") || word.ends_with(':');
    used <= COLUMNS && used + needed > COLUMNS && !above.ends_with('.') && !is_mark
}

#[cfg(test)]
mod tests {
    use super::Part::{Picture, Prose};
    use super::*;

    #[test]
    fn the_compilers_source_is_a_picture_and_its_notes_are_prose() {
        let title = format!("error: {}", "long ".repeat(15));
        let (source, note) = ("  |\n1 | a\n...\n9 + b\n  | ^ here", "  = note: why");
        let message = [&title, " --> a.rs:1:1", source, note].join("\n");
        let expected = [
            Prose(title),
            Prose(" --> a.rs:1:1".into()),
            Picture(source.into()),
            Prose(note.into()),
        ];
        assert_eq!(parts(message.lines()), expected);
    }

    #[test]
    fn a_programs_own_lines_are_never_joined() {
        let lines = ["word ".repeat(16) + "and", "another line".into()];
        assert_eq!(parts(lines.iter().map(String::as_str)), lines.clone().map(Prose));
    }

    #[test]
    fn a_timeline_keeps_its_scale_and_a_wrapped_sentence_is_one_line_again() {
        let (picture, full) = ("main |+--|\n      0  1 s", "word ".repeat(16) + "and");
        let message = format!("{picture}\n\n{full}\nso on.\nstopped");
        let expected = [
            Picture(picture.into()),
            Prose(String::new()),
            Prose(format!("{full} so on.")),
            Prose("stopped".into()),
        ];
        assert_eq!(parts(message.lines()), expected);
    }
}
