//! Keeps this machine's own affairs out of a message.

use std::sync::LazyLock;

use regex::Regex;

/// Shortens a path into a dependency to start at the crate, and drops a thread's number.
pub fn shorten(line: &str) -> String {
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(--> |::: |panicked at )(?:/|[A-Za-z]:/).*/([^/]+/src/)").expect("it is valid")
    });
    static THREAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(thread '.*') \([0-9]+\)").expect("it is valid"));
    let line = THREAD.replace(line, "$1");
    let slashed = line.replace('\\', "/");
    if FOLDER.is_match(&slashed) { FOLDER.replace(&slashed, "$1$2").into() } else { line.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependencys_path_starts_at_its_crate_wherever_it_is_kept() {
        for folder in ["/home/a/.cargo/registry/src/index/", "/a b/vendor/", r"C:\a\vendor\"] {
            let line = format!("  --> {folder}async-std/src/task/spawn.rs:28:17");
            assert_eq!(shorten(&line), "  --> async-std/src/task/spawn.rs:28:17");
            let line = format!("thread 'main' (71) panicked at {folder}tokio/src/lib.rs:1:2:");
            assert_eq!(shorten(&line), "thread 'main' panicked at tokio/src/lib.rs:1:2:");
        }
        for ours in [" --> crates/a/src/main.rs:9:22", r#"9 | println!("\n");"#] {
            assert_eq!(shorten(ours), ours);
        }
    }
}
