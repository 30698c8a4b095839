//! Has Cargo build programs, and reads from its messages where they are.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Target, Workspace, cargo};
use crate::program::{Outcome, Program};
use crate::terminal;

impl Workspace {
    /// Builds the named programs in one go, and returns their paths in the same order.
    pub fn build(&self, names: &[impl AsRef<str>], options: &[&str]) -> Result<Vec<PathBuf>> {
        executables(&self.try_build(names, options)?.checked()?.lines, names)
    }

    /// The same for a caller that handles a failure itself.
    pub fn try_build(&self, names: &[impl AsRef<str>], options: &[&str]) -> Result<Outcome> {
        Ok(with_progress(self.build_command(names)?.args(options)))
    }

    /// One `cargo build` of the named programs, not yet started.
    pub fn build_command(&self, names: &[impl AsRef<str>]) -> Result<Program> {
        let mut args = BTreeSet::new();
        for name in names {
            let (package, target) = self.program(name.as_ref())?;
            args.insert(format!("--package={}", package.name));
            args.insert(format!("--{}={}", target.kind(), target.name));
            args.extend(target.features.iter().map(|f| format!("--features={}/{f}", package.name)));
        }
        let build = cargo("build").current_dir(&self.folder);
        Ok(build.args(["--quiet", "--message-format=json-render-diagnostics"]).args(args))
    }
}

fn with_progress(build: Program) -> Outcome {
    let mut steps = 0;
    terminal::meanwhile("Building", || {
        build.stream(|_| {
            steps += 1;
            terminal::progress(format_args!("Building, step {steps}"));
        })
    })
}

/// Cargo's message of a crate that it built or kept.
#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: Option<PathBuf>,
}

/// The paths of the named programs, from the messages of the build that made them.
pub fn executables(messages: &[String], names: &[impl AsRef<str>]) -> Result<Vec<PathBuf>> {
    let built: Vec<Artifact> =
        messages.iter().flat_map(|line| serde_json::from_str(line)).collect();
    let find = |name: &str| {
        let mut named = built.iter().filter(|artifact| artifact.target.name == name);
        let path = named.find_map(|artifact| artifact.executable.clone());
        path.with_context(|| format!("Cargo did not build {name}"))
    };
    names.iter().map(|name| find(name.as_ref())).collect()
}
