//! Markdown tables, and the files in which they are saved.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::process::Command;

use anyhow::{Context, Result};
use runner::cargo::Workspace;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

use crate::measure::{node, stdout_of};

/// A table whose first column is a label, and whose others are figures.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut builder = Builder::from_iter(rows);
    builder.insert_record(0, header.iter().copied());
    let mut table = builder.build();
    table.with(Style::markdown()).modify(Columns::new(1..), Alignment::right());
    // `tabled` aligns the text, but only a colon in the rule aligns the rendered page.
    table.to_string().replace("-|", ":|").replacen(":|", "-|", 1)
}

/// The processor, memory, system, compiler and Node, as a sentence.
pub fn setting() -> Result<String> {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted);
    Ok(format!(
        "Measured on {} ({} logical cores, {:.0} GB), {}, with {} and Node {}.",
        system.cpus().first().context("cannot read the processor's name")?.brand().trim(),
        system.cpus().len(),
        system.total_memory() as f64 / 1e9,
        System::long_os_version().context("cannot read the system's name")?,
        stdout_of(Command::new("rustc").arg("--version"))?,
        stdout_of(node().arg("--version"))
            .context("the benchmark needs Node 20 or later on the PATH")?,
    ))
}

/// Writes `xtask/bench/figures/{name}.md`.
pub fn save(name: &str, markdown: &str) -> Result<()> {
    let path = Workspace::find()?.root.join(format!("xtask/bench/figures/{name}.md"));
    fs::write(&path, format!("{markdown}\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Says what is being timed. A failure to say so is no reason to lose a long run.
pub fn progress(what: impl Display) {
    let _ = writeln!(io::stderr(), "{what}");
}

/// The middle value, or the upper of the two in the middle.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_aligns_its_figures_to_the_right() {
        let rows = [vec!["chain".to_owned(), "7".to_owned()]];
        assert_eq!(table(&["Work", "ms"], rows), "| Work  | ms |\n|-------|---:|\n| chain |  7 |");
    }

    #[test]
    fn the_median_ignores_an_outlier() {
        assert_eq!(median([900.0, 1.0, 2.0]), 2.0);
    }
}
