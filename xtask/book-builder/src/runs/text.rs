//! The text that programs are built from, as hashes.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::time::SystemTime;

use runner::cargo::{Package, Workspace};
use walkdir::{DirEntry, WalkDir};

/// The files of some packages, and of the workspace's packages that those depend on.
pub struct Text<'a> {
    workspace: &'a Workspace,
    /// By the package's name.
    pub files: BTreeMap<&'a str, Vec<File>>,
}

pub struct File {
    /// Of its path and its content.
    pub hash: u64,
    pub modified: SystemTime,
}

impl<'a> Text<'a> {
    pub fn read(workspace: &'a Workspace, packages: &[&'a Package]) -> Self {
        let needed = with_dependencies(workspace, packages.to_vec()).into_iter();
        let files = needed.map(|(name, package)| (name, files(workspace, package))).collect();
        Self { workspace, files }
    }

    /// A hash that changes with any file that goes into `package`, which is one of those read.
    pub fn hash(&self, package: &Package) -> u64 {
        let needed = with_dependencies(self.workspace, vec![package]).into_keys();
        let hashes: Vec<u64> = needed.flat_map(|name| &self.files[name]).map(|f| f.hash).collect();
        let read = |name| fs::read(self.workspace.root.join(name)).ok();
        hash((hashes, ["Cargo.toml", "Cargo.lock"].map(read)))
    }
}

fn with_dependencies<'a>(
    workspace: &'a Workspace,
    mut queue: Vec<&'a Package>,
) -> BTreeMap<&'a str, &'a Package> {
    let mut found = BTreeMap::new();
    while let Some(package) = queue.pop() {
        if found.insert(package.name.as_str(), package).is_none() {
            let local = package.dependencies.iter().filter(|needed| needed.path.is_some());
            queue.extend(local.flat_map(|needed| workspace.package(&needed.name)));
        }
    }
    found
}

fn files(workspace: &Workspace, package: &Package) -> Vec<File> {
    let belongs = |entry: &DirEntry| {
        let hidden = entry.file_name().to_string_lossy().starts_with('.');
        let other_package = entry.path().join("Cargo.toml").exists();
        entry.depth() == 0 || !(hidden || other_package || entry.path() == workspace.target)
    };
    let entries = WalkDir::new(package.folder()).sort_by_file_name().into_iter();
    entries.filter_entry(belongs).flatten().filter_map(|entry| File::read(entry.path())).collect()
}

impl File {
    fn read(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { hash: hash((path, fs::read(path).ok()?)), modified: about.modified().ok()? })
    }
}

/// A hash that stays the same from run to run of one build, so that it can be kept in a file.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
