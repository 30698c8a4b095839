//! Someone else's package.

use std::fs;
use std::path::PathBuf;

use runner::cargo::Workspace;
use runner::program::Program;
use runner::shutdown::Folder;

/// A package with a binary, and a library that it depends on.
struct Project(Folder);

impl Project {
    fn new() -> Self {
        let project = Self(Folder::new().unwrap());
        let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
        let helper = "[dependencies]\nhelper.path = 'helper'\n[workspace]";
        project.write("Cargo.toml", &(package("my-app") + helper));
        project.write("src/main.rs", "fn main() { println!(\"{}\", helper::WORD) }");
        project.write("helper/Cargo.toml", &package("helper"));
        project.write("helper/src/lib.rs", "pub const WORD: &str = \"one\";");
        project
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("à part").join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }
}

#[test]
fn a_program_is_found_wherever_cargo_builds_it() {
    let project = Project::new();
    let target = format!("--target-dir={}", project.path("ailleurs").display());
    let built = Workspace::at(project.path("")).unwrap().build(&["my-app"], &[&target]).unwrap();
    assert!(built[0].starts_with(project.path("ailleurs")), "{built:?}");
    assert_eq!(Program::new("my-app", &built[0]).run().checked().unwrap().lines, ["one"]);
}

#[test]
fn the_default_program_is_the_one_that_cargo_would_run() {
    let project = Project::new();
    let chosen = |folder| match Workspace::at(project.path(folder)).unwrap().default_program() {
        Ok(target) => target.name.clone(),
        Err(error) => error.to_string(),
    };
    assert_eq!(chosen("src"), "my-app");
    assert!(chosen("helper").ends_with("has no binary to run"));
    project.write("src/bin/other.rs", "fn main() {}");
    assert!(chosen("").contains("several binaries (my-app, other)"));
    project.write("Cargo.toml", "[package]\nname = 'my-app'\ndefault-run = 'other'");
    assert_eq!(chosen(""), "other");
}
