//! Whose a file or a folder is, by the name that a student or a learning platform gave it.

use std::path::Path;

use catalog::exercises::Exercise;

use super::files::{is_archive, judge_called, may_be_code, name_of, named_in};
use crate::answer::Answer;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub name: String,
    /// Moodle's number, which tells two students of one name apart.
    pub number: Option<String>,
}

/// Nobody, for a file that is neither an answer nor an archive, or whose name does not say.
pub fn of(path: &Path, exercises: &[Exercise]) -> Option<Owner> {
    let name = name_of(path);
    on_moodle(&name).or_else(|| {
        let name = if path.is_dir() { name } else { of_file(path, name, exercises)? };
        Some(Owner { name, number: None })
    })
}

fn of_file(path: &Path, name: String, exercises: &[Exercise]) -> Option<String> {
    if let Some(student) = on_canvas(&name) {
        return Some(student);
    }
    if is_archive(&name) {
        return Some(name);
    }
    let Some((_, place)) = named_in(&name, exercises) else {
        let text = Answer::at(path).read().ok().filter(|_| may_be_code(&name))?;
        return judge_called(&text, exercises).map(|_| name);
    };
    let (before, after) = (&name[..place.start], &name[place.end..]);
    let after = after.split('.').next().unwrap_or_default();
    let words = [before, after].map(|part| part.trim_matches([' ', '_', '-']));
    // `(1)` is a copy's number, and nobody's name.
    words.into_iter().find(|part| part.starts_with(char::is_alphanumeric)).map(str::to_owned)
}

/// Moodle starts the name of a folder or a file with `STUDENT_NUMBER_assignsubmission_`.
fn on_moodle(name: &str) -> Option<Owner> {
    let (student, number) = name.split_once("_assignsubmission_")?.0.rsplit_once('_')?;
    Some(Owner { name: student.to_owned(), number: Some(number.to_owned()) })
}

/// Canvas names a file `STUDENT_ID_ID_FILE`, and perhaps `STUDENT_LATE_ID_ID_FILE`. The first id is
/// the student's, and the second is the file's own.
fn on_canvas(name: &str) -> Option<String> {
    let is_id = |part: &str| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_digit());
    match name.split('_').filter(|&part| part != "LATE").collect::<Vec<_>>()[..] {
        [student, id, file_id, _, ..] if is_id(id) && is_id(file_id) && !is_id(student) => {
            Some(format!("{student}_{id}"))
        }
        _ => None,
    }
}
