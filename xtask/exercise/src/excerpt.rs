//! Enough of a program's output to debug with, and too little to bury the verdict.

use runner::terminal::printable;

/// How many lines are kept at the start, and as many at the end.
const LINES: usize = 20;
/// How many bytes are kept at the start of a line, and as many at its end.
const BYTES: usize = 200;

/// The start and the end of `lines`, as plain text, with a notice wherever something was cut.
pub fn of(lines: &[String]) -> Vec<String> {
    let short = |line: &String| printable(&shortened(line));
    let cut = lines.len().saturating_sub(2 * LINES);
    if cut <= 1 {
        return lines.iter().map(short).collect();
    }
    let (start, end) = (lines[..LINES].iter().map(short), lines[LINES + cut..].iter().map(short));
    start.chain([format!("[… {cut} lines cut …]")]).chain(end).collect()
}

/// The start and the end of a long line.
pub fn shortened(line: &str) -> String {
    if line.len() <= 3 * BYTES {
        return line.to_owned();
    }
    let boundary = |from| (from..).find(|&at| line.is_char_boundary(at)).expect("the end is one");
    let (start, end) = (boundary(BYTES), boundary(line.len() - BYTES));
    format!("{}[… {} bytes cut …]{}", &line[..start], end - start, &line[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_lines_keep_their_start_and_their_end() {
        let lines: Vec<_> = (1..=100).map(|number| number.to_string()).collect();
        let kept = of(&lines);
        assert_eq!(kept[19..22], ["20", "[… 60 lines cut …]", "81"]);
        assert_eq!((kept.len(), &*kept[40]), (41, "100"));
        assert_eq!(of(&lines[..41]), lines[..41]);
    }

    #[test]
    fn a_long_line_is_cut_between_letters() {
        let kept = shortened(&format!("<{}>", "é".repeat(5000)));
        assert!(kept.starts_with("<é") && kept.ends_with("é>"), "{kept}");
        assert!(kept.contains("é[… 9602 bytes cut …]é"), "{kept}");
    }

    #[test]
    fn an_escape_sequence_stays_text() {
        assert_eq!(of(&["\x1b[2J".to_owned()]), ["\u{fffd}[2J"]);
    }
}
