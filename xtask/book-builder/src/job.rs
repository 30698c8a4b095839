//! A program that a page wants run or compiled.

use std::path::PathBuf;

use anyhow::Result;
use runner::cargo::Workspace;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Job {
    /// A binary or an example of the workspace.
    pub name: String,
    pub args: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The program must succeed, or end as its puzzle says.
    Run,
    /// It must panic.
    Panic,
    /// The compiler must refuse it.
    Refusal,
}

impl Job {
    pub fn run(name: &str, args: &[&str]) -> Self {
        let args = args.iter().map(|&arg| arg.to_owned()).collect();
        Self { name: name.to_owned(), args, kind: Kind::Run }
    }

    /// The program whose binary changes whenever this job's output could. What does not compile
    /// has a fixed twin, which is built anew with each new compiler or dependency.
    pub fn binary(&self) -> String {
        let Self { name, kind, .. } = self;
        if *kind == Kind::Refusal { format!("{name}_fixed") } else { name.clone() }
    }

    /// The program's main file.
    pub fn source(&self, workspace: &Workspace) -> Result<PathBuf> {
        Ok(workspace.program(&self.name)?.1.src_path.clone())
    }

    /// What a reader types to do the same.
    pub fn command(&self, workspace: &Workspace) -> Result<String> {
        let (package, target) = workspace.program(&self.name)?;
        let mut words = vec!["cargo", "run", "-p", &package.name];
        if target.kind() == "example" {
            words.extend(["--example", &target.name]);
        } else if target.name != package.name {
            words.extend(["--bin", &target.name]);
        }
        if self.kind == Kind::Refusal {
            words.extend(["--features", "broken"]);
        }
        if !self.args.is_empty() {
            words.extend(["--"].into_iter().chain(self.args.iter().map(String::as_str)));
        }
        Ok(shlex::try_join(words)?)
    }
}
