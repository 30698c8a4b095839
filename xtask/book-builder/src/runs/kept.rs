//! Keeps each accepted run for as long as the text that made it stays the same.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Output;
use super::expected::Contract;
use super::text::hash;
use crate::job::Job;

pub struct Kept<'a> {
    folder: &'a Path,
    used: HashSet<String>,
}

impl<'a> Kept<'a> {
    pub fn open(folder: &'a Path) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder, used: HashSet::new() })
    }

    /// A name that changes with the hash of the job's `text`, and with what is expected of it.
    pub fn key(
        &mut self,
        job: &Job,
        text: u64,
        binary: &Path,
        contract: &Contract,
    ) -> Result<String> {
        let expected = contract.file().map(|file| fs::read(file).ok());
        // The binary's size stands for the compiler and its settings.
        let size = binary.metadata()?.len();
        let key = format!("{}-{:016x}.json", job.name, hash((job, text, expected, size)));
        self.used.insert(key.clone());
        Ok(key)
    }

    /// A file that a kill cut short does not parse, and its job is done again.
    pub fn get(&self, key: &str) -> Option<Output> {
        serde_json::from_slice(&fs::read(self.folder.join(key)).ok()?).ok()
    }

    pub fn put(&self, key: &str, output: &Output) -> Result<()> {
        let file = self.folder.join(key);
        fs::write(&file, serde_json::to_vec(output)?)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// Removes the runs that this build had no key for.
    pub fn forget_the_rest(self) -> Result<()> {
        for entry in fs::read_dir(self.folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !self.used.contains(&name) && self.get(&name).is_some() {
                fs::remove_file(self.folder.join(name))?;
            }
        }
        Ok(())
    }
}
