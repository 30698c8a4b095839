//! A recorded program does one case, once: a timeline of all its runs would show nothing.
//!
//! `cargo xtask exercise` has the verdict already, and names the case. Under any other tool, the
//! program gets its verdict from a second run of itself, which is not recorded.

use std::process::{Command, Stdio, exit};
use std::sync::LazyLock;
use std::{env, fs};

use ruling::{REPLAY_VARIABLE, Replay, Ruling};
use tempfile::NamedTempFile;
use traced::trace::{OUTPUT_VARIABLE, TRACE_VARIABLE};

static ASKED: LazyLock<Option<Asked>> = LazyLock::new(|| match env::var(REPLAY_VARIABLE) {
    Ok(case) => serde_json::from_str(&case).ok().map(Asked::Case),
    Err(_) if env::var_os(TRACE_VARIABLE).is_some() => judge_unrecorded().map(Asked::Verdict),
    Err(_) => None,
});

enum Asked {
    Case(Replay),
    /// Its case, and then its words.
    Verdict(Ruling),
}

/// With no verdict from there, this run goes through the cases itself, and shows why.
fn judge_unrecorded() -> Option<Ruling> {
    let file = NamedTempFile::new().ok()?;
    let mut itself = Command::new(env::current_exe().ok()?);
    itself.arg(ruling::OPTION).arg(file.path());
    itself.env_remove(TRACE_VARIABLE).env_remove(OUTPUT_VARIABLE);
    itself.stdout(Stdio::null()).stderr(Stdio::null()).status().ok()?;
    serde_json::from_slice(&fs::read(file.path()).ok()?).ok()
}

/// The one run to do, if this is a replay.
pub fn asked() -> Option<Replay> {
    match ASKED.as_ref()? {
        Asked::Case(replay) | Asked::Verdict(Ruling { replay, .. }) => Some(*replay),
    }
}

/// Ends the program, if this is a replay.
pub fn end() {
    let Some(asked) = &*ASKED else { return };
    // Once `exit` has begun, the recorder can no longer read Tokio's clock.
    traced::recorder::finish();
    match asked {
        Asked::Case(_) => exit(0),
        Asked::Verdict(ruling) => {
            ruling.print();
            exit(ruling.status())
        }
    }
}
