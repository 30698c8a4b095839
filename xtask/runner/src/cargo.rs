//! Builds the workspace's programs, and finds them. Cargo says where things are, so this works
//! from any folder of the checkout and with any target directory.

mod build;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, slice};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::program::Program;
pub use build::executables;

/// What `cargo metadata` says of the workspace.
#[derive(Deserialize)]
pub struct Workspace {
    /// The top of the checkout.
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    /// Where Cargo builds.
    #[serde(rename = "target_directory")]
    pub target: PathBuf,
    /// Its crates.
    pub packages: Vec<Package>,
    /// Where Cargo is run, which decides the settings that it reads.
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    current: OnceLock<Option<usize>>,
}

/// A crate of the workspace.
#[derive(Deserialize)]
pub struct Package {
    /// Its name.
    pub name: String,
    /// Its manifest's `[package.metadata]`.
    pub metadata: serde_json::Value,
    /// Its `Cargo.toml`.
    pub manifest_path: PathBuf,
    /// What its manifest asks for.
    pub dependencies: Vec<Dependency>,
    default_run: Option<String>,
    targets: Vec<Target>,
}

/// A crate that a manifest asks for.
#[derive(Deserialize)]
pub struct Dependency {
    /// Its name.
    pub name: String,
    /// The versions that will do, such as `^1.13`.
    pub req: String,
    /// `dev` or `build`, unless it is an ordinary one.
    pub kind: Option<String>,
    /// Its folder, unless it comes from elsewhere.
    pub path: Option<PathBuf>,
}

/// A binary, an example or a benchmark.
#[derive(Deserialize)]
pub struct Target {
    /// Its name, which is unique in the workspace.
    pub name: String,
    /// Its main source file.
    pub src_path: PathBuf,
    kind: Vec<String>,
    /// The features that it cannot be built without.
    #[serde(rename = "required-features", default)]
    pub features: Vec<String>,
}

/// The Cargo that started this tool.
pub fn path() -> OsString {
    env::var_os("CARGO").unwrap_or("cargo".into())
}

/// A Cargo command. A first build takes as long as it takes, so there is no time limit.
pub fn cargo(subcommand: &str) -> Program {
    let program = Program::new(format!("cargo {subcommand}"), path()).args([subcommand]);
    // `cargo run` set these for this tool. A build script that watches one would run again.
    let ours = |name: &&str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    let names = env::vars_os().map(|(name, _)| name);
    let names = names.filter(|name| name.to_str().filter(ours).is_some());
    names.fold(program, Program::env_remove).limit(Duration::MAX).any_amount_of_output()
}

impl Workspace {
    /// The workspace that the current folder is in.
    pub fn find() -> Result<Self> {
        Self::at(".")
    }

    /// The workspace that `folder` is in, which may be anyone's.
    pub fn at(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let folder = path::absolute(folder).with_context(|| format!("cannot find {folder:?}"))?;
        let command = cargo("metadata").args(["--no-deps", "--format-version=1"]);
        let metadata = command.current_dir(&folder).run().checked()?.lines.concat();
        let workspace = serde_json::from_str(&metadata).context("cannot read `cargo metadata`")?;
        Ok(Self { folder, ..workspace })
    }

    /// The binary that `cargo run` would run in the folder given to [`Workspace::at`].
    pub fn default_program(&self) -> Result<&Target> {
        let packages = self.current_package().map_or(&self.packages[..], slice::from_ref);
        let binaries: Vec<&Target> = packages.iter().flat_map(Package::default_binaries).collect();
        let (folder, names) = (self.folder.display(), binaries.iter().map(|bin| &*bin.name));
        match binaries[..] {
            [binary] => Ok(binary),
            [] => bail!("{folder} has no binary to run"),
            _ => bail!(
                "{folder} has several binaries ({}): name one as `default-run` in Cargo.toml, or \
                 give the path of its executable",
                names.collect::<Vec<_>>().join(", ")
            ),
        }
    }

    /// The innermost crate that holds the folder.
    fn current_package(&self) -> Option<&Package> {
        let find = || {
            let folder = self.folder.canonicalize().ok()?;
            let is = |p: &Package, folder| p.folder().canonicalize().is_ok_and(|own| own == folder);
            folder.ancestors().find_map(|folder| self.packages.iter().position(|p| is(p, folder)))
        };
        self.current.get_or_init(find).map(|index| &self.packages[index])
    }

    /// The crate called `name`.
    pub fn package(&self, name: &str) -> Result<&Package> {
        let package = self.packages.iter().find(|package| package.name == name);
        package.with_context(|| format!("the workspace has no crate `{name}`"))
    }

    /// The binary or example called `name`, with its crate.
    pub fn program(&self, name: &str) -> Result<(&Package, &Target)> {
        // In someone else's workspace, two crates may use one name.
        let packages = self.current_package().into_iter().chain(&self.packages);
        packages
            .flat_map(|package| package.programs().map(move |target| (package, target)))
            .find(|(_, target)| target.name == name)
            .with_context(|| format!("the workspace has no binary or example `{name}`"))
    }
}

impl Package {
    /// The folder that holds its manifest.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a manifest is a file in a folder")
    }

    /// Its binaries, examples and benchmarks. An exercise is a benchmark to Cargo.
    pub fn programs(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| matches!(target.kind(), "bin" | "example" | "bench"))
    }

    fn default_binaries(&self) -> impl Iterator<Item = &Target> {
        let chosen = |name: &String| self.default_run.as_ref().is_none_or(|run| run == name);
        self.programs().filter(move |target| target.kind() == "bin" && chosen(&target.name))
    }
}

impl Target {
    /// `bin`, `example` or `bench`, as in Cargo's options.
    pub fn kind(&self) -> &str {
        self.kind.first().map_or("", String::as_str)
    }
}
