//! The repair: a timer whose deadline is fixed when it is made.

use std::time::Duration;

use async_std::task;
use timing::{real, say, traced};

fn main() {
    let _run = timing::start("11.3: the alarm counts from the call");
    task::block_on(traced("main", script()));
}

async fn script() {
    let delay = timing::timer(Duration::from_millis(800));
    let alarm = task::spawn_local(traced("alarm", async {
        delay.await;
        say!("the alarm rings");
    }));
    timing::compute(Duration::from_secs(1));
    say!("the work ends");
    task::sleep(real(Duration::from_millis(400))).await;
    say!("the break ends");
    alarm.await;
}
