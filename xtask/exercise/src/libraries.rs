//! What an answer may use: the judges, and their own dependencies. Cargo builds them, and its
//! messages say where they are.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::semver::VersionReq;
use cargo_metadata::{Artifact, Message};
use catalog::exercises::PACKAGE;
use runner::cargo::Workspace;

/// A library's code, and what the compiler knows of it. Cargo may keep those in two files.
const LIBRARY_FILES: [&str; 2] = ["rlib", "rmeta"];

#[derive(Hash)]
pub struct Libraries {
    /// The options that tell rustc of them.
    pub options: Vec<OsString>,
    /// Changes whenever the judges do, or anything under them.
    version: u64,
}

impl Libraries {
    /// Builds them by way of the program `solution`. With that built, an error is the answer's.
    pub fn build(workspace: &Workspace, solution: &str) -> Result<Self> {
        let build = workspace.try_build(&[solution], &[])?.checked()?;
        let (mut built, mut options) = (Vec::new(), Vec::new());
        for message in build.lines.iter().flat_map(|line| serde_json::from_str(line)) {
            match message {
                Message::CompilerArtifact(artifact) => built.push(artifact),
                // On Windows, some link against files that their build scripts point to.
                Message::BuildScriptExecuted(script) => {
                    options.extend(script.linked_paths.iter().map(|path| format!("-L{path}")));
                }
                _ => {}
            }
        }
        options.sort();

        let mut version = DefaultHasher::new();
        for (name, versions) in usable(workspace)? {
            for file in files_of(&built, &name, &versions)? {
                options.push(format!("--extern={name}={file}"));
                if name == PACKAGE && file.extension() == Some("rmeta") {
                    let metadata = fs::read(file).with_context(|| format!("cannot read {file}"))?;
                    metadata.hash(&mut version);
                }
            }
        }
        // The libraries' own dependencies, procedural macros among them.
        let files = built.iter().flat_map(|artifact| &artifact.filenames);
        let files =
            files.filter(|file| is_library(file) || file.extension() == Some(DLL_EXTENSION));
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        options.extend(folders.iter().map(|folder| format!("-Ldependency={folder}")));

        let options = options.into_iter().map(OsString::from).collect();
        Ok(Self { options, version: version.finish() })
    }
}

/// The crates that Cargo, and so an editor, lets an exercise use.
fn usable(workspace: &Workspace) -> Result<Vec<(String, VersionReq)>> {
    let mut usable = vec![(PACKAGE.to_owned(), VersionReq::STAR)];
    for dependency in &workspace.package(PACKAGE)?.dependencies {
        if dependency.kind.is_none() {
            usable.push((dependency.name.replace('-', "_"), dependency.req.parse()?));
        }
    }
    Ok(usable)
}

/// It takes `versions`, since Cargo also builds an older event-listener, for async-std.
fn files_of<'a>(
    built: &'a [Artifact],
    name: &str,
    versions: &VersionReq,
) -> Result<impl Iterator<Item = &'a Utf8PathBuf> + use<'a>> {
    let fits = |artifact: &&Artifact| {
        let version = artifact.package_id.repr.rsplit(['@', '#']).next().unwrap_or_default();
        artifact.target.name == name && version.parse().is_ok_and(|v| versions.matches(&v))
    };
    let artifact =
        built.iter().rfind(fits).with_context(|| format!("Cargo did not build {name}"))?;
    Ok(artifact.filenames.iter().filter(|file| is_library(file)))
}

fn is_library(file: &Utf8PathBuf) -> bool {
    file.extension().is_some_and(|extension| LIBRARY_FILES.contains(&extension))
}
