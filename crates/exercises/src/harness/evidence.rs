//! Tells a habit from a stall. A habit leaves its gap at the same place in every run.

use std::time::Duration;

use super::pulse::{Gap, Kind};

/// The gaps must add up to this, so a short one needs many runs in a row.
const PROOF: Duration = Duration::from_secs(1);
/// With fewer counts of the witness in a gap, the whole machine may have stalled.
const WITNESSED: u64 = 8;
/// A gap is put down to the machine once it has been unwitnessed this much more often than not.
const DOUBTS: u32 = 3;

pub enum Finding {
    Clear,
    /// Another run must tell.
    Unsure,
    Guilty(Gap),
}

/// The gaps that every run so far has had.
#[derive(Default)]
pub struct Evidence {
    runs: u32,
    suspects: Vec<Suspect>,
}

struct Suspect {
    /// At its shortest, which a stall has added least to.
    gap: Gap,
    witnessed_runs: u32,
}

impl Evidence {
    /// Takes the gaps of one more run.
    pub fn add(&mut self, gaps: Vec<Gap>) -> Finding {
        let same = |a: &Gap, b: &Gap| (&a.kind, a.place) == (&b.kind, b.place);
        if self.runs == 0 {
            for gap in &gaps {
                if !self.suspects.iter().any(|suspect| same(&suspect.gap, gap)) {
                    let gap = Gap { length: Duration::MAX, ..gap.clone() };
                    self.suspects.push(Suspect { gap, witnessed_runs: 0 });
                }
            }
        }
        self.runs += 1;
        self.suspects.retain_mut(|suspect| {
            let again = gaps.iter().filter(|gap| same(&suspect.gap, gap));
            let Some(again) = again.max_by_key(|gap| gap.length) else { return false };
            suspect.gap.length = suspect.gap.length.min(again.length);
            suspect.witnessed_runs += u32::from(again.witnessed >= WITNESSED);
            self.runs - suspect.witnessed_runs < suspect.witnessed_runs + DOUBTS
        });

        let repeated = self.suspects.iter().filter(|suspect| suspect.witnessed_runs >= 2);
        let proof: Duration = repeated.map(|s| s.gap.length * s.witnessed_runs).sum();
        // A thread that is held while the answer waits shows as both kinds, and is the graver.
        let gravity = |gap: &&Gap| gap.length * if gap.kind == Kind::Held { 2 } else { 1 };
        match self.suspects.iter().map(|suspect| &suspect.gap).max_by_key(gravity) {
            None => Finding::Clear,
            Some(gap) if proof >= PROOF => Finding::Guilty(gap.clone()),
            Some(_) => Finding::Unsure,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many runs it takes to decide, and whether that is guilty, given each run's one gap.
    fn decide(gap: impl Fn(usize) -> (usize, u64, u64)) -> (usize, bool) {
        let mut evidence = Evidence::default();
        let decided = (1..100).find_map(|run| {
            let (place, ms, witnessed) = gap(run);
            let length = Duration::from_millis(ms);
            match evidence.add(vec![Gap { kind: Kind::Held, place, length, witnessed }]) {
                Finding::Unsure => None,
                finding => Some((run, matches!(finding, Finding::Guilty(_)))),
            }
        });
        decided.expect("it comes to an end")
    }

    #[test]
    fn a_gap_in_every_run_is_a_habit_and_a_short_one_takes_more_runs() {
        assert_eq!(decide(|_| (1, 2000, 1800)), (2, true));
        assert_eq!(decide(|_| (1, 25, 20)), (40, true));
    }

    #[test]
    fn a_gap_that_moves_is_a_stall() {
        assert_eq!(decide(|run| (run, 2000, 1800)), (2, false));
    }

    #[test]
    fn a_gap_in_which_the_witness_stalled_too_is_a_stall() {
        assert_eq!(decide(|_| (1, 2000, 1)), (3, false));
    }

    #[test]
    fn one_long_stall_does_not_make_short_ones_count_for_more() {
        let gap = |run| (usize::from(run < 30), if run == 1 { 5000 } else { 25 }, 20);
        assert_eq!(decide(gap), (30, false));
    }
}
