//! Reads a file, or a part of one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// A file's text, without a byte order mark.
pub fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// A source file's lines.
pub struct Source {
    name: String,
    lines: Vec<String>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, lines: read(path)?.lines().map(str::to_owned).collect() })
    }

    /// The language's name for highlight.js. With `rust`, mdBook would hide some lines.
    pub fn language(&self) -> &str {
        match self.name.rsplit('.').next() {
            Some("rs") => "rs",
            Some("js" | "mjs") => "javascript",
            Some("toml") => "toml",
            _ => "text",
        }
    }

    /// The language's name for a reader.
    pub fn label(&self) -> &'static str {
        match self.language() {
            "rs" => "Rust",
            "javascript" => "JavaScript",
            "toml" => "TOML",
            _ => "Text",
        }
    }

    pub fn whole(&self) -> String {
        shown(&self.lines)
    }

    /// The whole file but for its header, and any comment that has the file's name in it.
    pub fn nameless(&self) -> String {
        let (stem, _) = self.name.split_once('.').unwrap_or_default();
        let tells =
            |line: &str| line.starts_with("//!") || line.starts_with("//") && line.contains(stem);
        let lines: Vec<_> = self.lines.iter().filter(|line| !tells(line)).cloned().collect();
        shown(&lines).trim_start().to_owned()
    }

    /// The lines between `ANCHOR: name` and `ANCHOR_END: name`.
    pub fn anchor(&self, name: &str) -> Result<String> {
        let find = |word| self.lines.iter().position(|line| marker(line, word) == Some(name));
        match find("ANCHOR:").zip(find("ANCHOR_END:")) {
            Some((start, end)) if start + 1 < end => Ok(shown(&self.lines[start..end])),
            _ => bail!("{} has no anchor `{name}` with something in it", self.name),
        }
    }

    /// The statement or item whose first line starts with `start`, and the comments above it.
    /// The lessons are quoted this way, so that they carry no anchors.
    pub fn excerpt(&self, start: &str) -> Result<String> {
        let starts = |&index: &usize| self.lines[index].trim_start().starts_with(start);
        let found: Vec<_> = (0..self.lines.len()).filter(starts).collect();
        let [first] = found[..] else {
            bail!("{} lines of {} start with `{start}`, and one must", found.len(), self.name)
        };
        let leads =
            |line: &&String| ["//", "#["].iter().any(|lead| line.trim_start().starts_with(lead));
        let above = self.lines[..first].iter().rev().take_while(leads).count();
        let lines = self.lines[first - above..self.statement_end(first)].iter();
        let lines: Vec<_> =
            lines.filter(|line| !line.trim_start().starts_with("///")).cloned().collect();
        Ok(shown(&lines))
    }

    /// The code is formatted, so indentation tells where a statement ends.
    fn statement_end(&self, first: usize) -> usize {
        let depth = indent(&self.lines[first]);
        let continues = |line: &str| {
            let closes =
                line.trim_start().starts_with(['}', ')', ']', '{', '.']) || line.trim() == "where";
            line.trim().is_empty() || indent(line) > depth || (indent(line) == depth && closes)
        };
        let rest =
            self.lines.iter().enumerate().skip(first + 1).take_while(|(_, line)| continues(line));
        rest.filter(|(_, line)| !line.trim().is_empty()).last().map_or(first, |(last, _)| last) + 1
    }
}

/// The lines without anchor comments, moved to the left margin.
fn shown(lines: &[String]) -> String {
    let lines = lines.iter().filter(|line| !is_marker(line));
    let margin =
        lines.clone().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min();
    let lines: Vec<_> = lines.map(|line| line.get(margin.unwrap_or(0)..).unwrap_or("")).collect();
    lines.join("\n")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_marker(line: &str) -> bool {
    marker(line, "ANCHOR:").or(marker(line, "ANCHOR_END:")).is_some()
}

fn marker<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    Some(
        line.trim_start()
            .strip_prefix(['/', '#'])?
            .trim_start_matches(['/', ' '])
            .strip_prefix(word)?
            .trim(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source() -> Source {
        let text = "/// Docs.\n// Why.\nfn a<T>()\nwhere\n    T: Copy,\n{\n    // ANCHOR: x\n    say!(\n        1\n    );\n    // ANCHOR_END: x\n\n    two();\n}\n\nfn b() {}";
        Source { name: "a.rs".into(), lines: text.lines().map(str::to_owned).collect() }
    }

    #[test]
    fn an_excerpt_runs_from_its_comment_to_its_closing_line() {
        let function = "// Why.\nfn a<T>()\nwhere\n    T: Copy,\n{\n    say!(\n        1\n    );\n\n    two();\n}";
        assert_eq!(source().excerpt("fn a").unwrap(), function);
        assert_eq!(source().excerpt("two").unwrap(), "two();");
        assert!(source().excerpt("fn").is_err());
    }

    #[test]
    fn an_anchors_lines_move_to_the_margin() {
        assert_eq!(source().anchor("x").unwrap(), "say!(\n    1\n);");
    }
}
