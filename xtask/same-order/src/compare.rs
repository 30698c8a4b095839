//! Compares the crate with an oracle, and shrinks the first program that they disagree on.

use std::fmt::{self, Display, Formatter};

use anyhow::{Result, anyhow};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRunner};
use similar::TextDiff;

use crate::program::Program;
use crate::{generate, interpret};

/// What the programs that agreed have covered.
#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub programs: usize,
    pub events: usize,
    pub unhandled: usize,
    pub threw: usize,
}

/// A program, and its two logs.
#[derive(Debug)]
pub struct Disagreement {
    source: String,
    expected: Vec<String>,
    actual: Vec<String>,
}

/// Checks one program for each seed. The error is a [`Disagreement`], or else the oracle's own.
pub fn compare(
    seeds: impl Iterator<Item = u64>,
    mut oracle: impl FnMut(&Program) -> Result<Vec<String>>,
) -> Result<Tally> {
    let programs = generate::programs();
    let mut tally = Tally::default();
    for seed in seeds {
        // The default generator is a cipher, which is slow in a debug build.
        let config = Config {
            rng_seed: RngSeed::Fixed(seed),
            rng_algorithm: RngAlgorithm::XorShift,
            ..Config::default()
        };
        let mut tree =
            programs.new_tree(&mut TestRunner::new(config)).map_err(|why| anyhow!("{why}"))?;
        let mut smallest = match check(&tree.current(), &mut oracle)? {
            Ok(log) => {
                tally.count(&log);
                continue;
            }
            Err(disagreement) => disagreement,
        };
        let mut has_next = tree.simplify();
        while has_next {
            has_next = match check(&tree.current(), &mut oracle)? {
                Ok(_) => tree.complicate(),
                Err(disagreement) => {
                    smallest = disagreement;
                    tree.simplify()
                }
            };
        }
        return Err(anyhow!(smallest)
            .context(format!("Node and event-loop disagree (--seed {seed} --cases 1)")));
    }
    Ok(tally)
}

fn check(
    program: &Program,
    oracle: &mut impl FnMut(&Program) -> Result<Vec<String>>,
) -> Result<Result<Vec<String>, Disagreement>> {
    let (expected, actual) = (oracle(program)?, interpret::run(program));
    Ok(if expected == actual {
        Ok(actual)
    } else {
        Err(Disagreement { source: program.to_string(), expected, actual })
    })
}

impl Tally {
    fn count(&mut self, log: &[String]) {
        let ended = |how| log.last().is_some_and(|line| line.starts_with(how));
        self.programs += 1;
        self.events += log.len();
        self.unhandled += usize::from(ended("unhandled"));
        self.threw += usize::from(ended("threw"));
    }

    pub fn add(&mut self, other: Tally) {
        self.programs += other.programs;
        self.events += other.events;
        self.unhandled += other.unhandled;
        self.threw += other.threw;
    }
}

impl Display for Disagreement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (expected, actual) = (self.expected.join("\n") + "\n", self.actual.join("\n") + "\n");
        let diff = TextDiff::from_lines(&expected, &actual);
        writeln!(f, "the program, shrunk:\n\n{}\n", self.source)?;
        write!(f, "{}", diff.unified_diff().context_radius(10).header("Node", "event-loop"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The crate as its own oracle.
    fn itself(program: &Program) -> Result<Vec<String>> {
        Ok(interpret::run(program))
    }

    #[test]
    fn a_seed_gives_the_same_programs_and_a_program_the_same_log() {
        let tally = compare(0..100, itself).unwrap();
        assert_eq!(tally.programs, 100);
        assert_eq!(tally, compare(0..100, itself).unwrap());
        assert_ne!(tally, compare(100..200, itself).unwrap());
    }

    #[test]
    fn programs_end_in_all_three_ways_and_most_finish() {
        let tally = compare(0..300, itself).unwrap();
        assert!(tally.unhandled > 0 && tally.threw > 0, "{tally:?}");
        assert!(tally.unhandled + tally.threw < tally.programs / 2, "{tally:?}");
    }

    #[test]
    fn a_disagreement_is_shrunk_and_shown_as_a_diff() {
        let never_heard = |program: &Program| {
            Ok(itself(program)?
                .iter()
                .map(|line| line.replace("emit: true", "emit: false"))
                .collect())
        };
        let error = compare(0..100, never_heard).unwrap_err();
        let report = format!("{error:#}");
        assert!(report.contains("-emit: false\n+emit: true\n"), "{report}");
        assert!(error.downcast::<Disagreement>().unwrap().source.lines().count() < 20, "{report}");
    }

    #[test]
    fn an_oracle_that_fails_is_not_a_disagreement() {
        let error = compare(0..1, |_| Err(anyhow!("gone"))).unwrap_err();
        assert_eq!(format!("{error:#}"), "gone");
    }
}
