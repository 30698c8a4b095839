//! Judges a class, from a folder of hand-ins.
//!
//! | Module | Job |
//! |---|---|
//! | `class` | Who handed in which files |
//! | `owner` | Whose a file or a folder is, by its name |
//! | `files` | Which exercise a file answers |
//! | `marks` | Judges the answers, and decides between a student's copies |
//! | `table` | The marks, for the terminal and for a spreadsheet |

mod class;
mod files;
mod marks;
mod owner;
mod table;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::compiler::Compiler;
use crate::course::Course;
pub use class::{Student, find};
use marks::Cell;
pub use table::is_table;

/// Shows the marks, and saves them to `csv`. With `why`, it prints each verdict first.
pub fn judge(
    class: &[Student],
    course: &Course,
    compiler: Compiler,
    csv: Option<&Path>,
    why: bool,
) -> Result<()> {
    let marks = marks::of(class, course, &compiler.keeping_nothing());
    if why {
        table::show_verdicts(&marks.rows);
    }
    table::show(&marks);
    if let Some(path) = csv {
        let save = || anyhow::Ok(fs::write(path, table::to_csv(&marks)?)?);
        save().with_context(|| format!("cannot write {path:?}"))?;
    }
    let cells = marks.rows.iter().flat_map(|row| &row.cells);
    let not_judged = cells.filter(|&&cell| cell == Cell::NotJudged).count();
    ensure!(not_judged == 0, "this machine failed on {not_judged} of the answers: see the notes");
    Ok(())
}
