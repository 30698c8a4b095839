use std::future::pending;
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::{Instant, advance, sleep, timeout};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn a_test_has_one_thread_and_does_not_wait_for_its_tasks() {
    let flavor = Handle::current().runtime_flavor();
    assert_eq!(flavor, RuntimeFlavor::CurrentThread);
    tokio::spawn(pending::<()>());
}

#[tokio::test(start_paused = true)]
async fn a_blocking_sleep_does_not_move_a_paused_clock() {
    let start = Instant::now();
    std::thread::sleep(Duration::from_millis(5));
    assert_eq!(start.elapsed(), Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn sleep_runs_a_task_through_its_timers_and_advance_does_not() {
    let three_steps = async || {
        for _ in 0..3 {
            sleep(SECOND).await;
        }
    };
    let task = tokio::spawn(three_steps());
    sleep(4 * SECOND).await;
    assert!(task.is_finished());

    let task = tokio::spawn(three_steps());
    yield_now().await;
    advance(4 * SECOND).await;
    yield_now().await;
    assert!(!task.is_finished());
}

#[tokio::test(start_paused = true)]
async fn at_the_exact_deadline_the_test_goes_on_before_the_task() {
    let task = tokio::spawn(sleep(SECOND));
    yield_now().await;
    sleep(SECOND).await;
    assert!(!task.is_finished());
    sleep(Duration::from_millis(1)).await;
    assert!(task.is_finished());
}

#[tokio::test(start_paused = true)]
async fn no_timeout_ends_a_busy_loop_or_a_blocking_closure() {
    let (start, limit) = (Instant::now(), Duration::from_millis(1));
    let busy = async {
        let real_start = std::time::Instant::now();
        while real_start.elapsed() < 50 * limit {
            yield_now().await;
        }
    };
    assert!(timeout(limit, busy).await.is_ok());

    let blocking =
        spawn_blocking(move || std::thread::sleep(50 * limit));
    assert!(timeout(limit, blocking).await.is_ok());
    assert_eq!(start.elapsed(), Duration::ZERO);
}
