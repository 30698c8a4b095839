//! Only a stall earns another try.

use anyhow::anyhow;
use runner::stall::retry;

#[test]
fn a_crash_is_never_tried_again() {
    let mut tries = 0;
    let crash = || {
        tries += 1;
        Err::<(), _>(anyhow!("it crashed"))
    };
    assert!(retry(crash, |_| false).is_err());
    assert_eq!(tries, 1);
}

#[test]
fn a_wrong_result_stands_if_the_machine_did_not_stall() {
    // On a loaded machine, some of these really do stall.
    let stands = (0..1000).any(|_| {
        let mut results = ["wrong"].into_iter().chain(std::iter::repeat("right"));
        retry(|| Ok(results.next()), |result| *result == Some("right")).unwrap() == Some("wrong")
    });
    assert!(stands);
}

#[cfg(unix)]
#[test]
fn a_wrong_result_is_tried_again_after_a_stall() {
    let mut results = ["wrong", "right"].into_iter();
    let stalled = || {
        // The whole test process stops, as on a machine that is busy elsewhere.
        let script = "kill -STOP $PPID; sleep 0.2; kill -CONT $PPID";
        runner::program::Program::new("sh", "sh").args(["-c", script]).run().checked()?;
        Ok(results.next())
    };
    assert_eq!(retry(stalled, |result| *result == Some("right")).unwrap(), Some("right"));
}
