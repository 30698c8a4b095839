//! Trap: the second future does not start until the first has ended.
//!
//! Run it with `cargo run -p async-05 --example waits_add_up`.

use std::time::{Duration, Instant};

use timing::{heure, say};

#[async_std::main]
async fn main() {
    let _run = timing::start("11.5: waits add up");
    let start = Instant::now();

    let text = fetch("text", 1);
    let image = fetch("image", 2);
    text.await;
    image.await;

    say!("[both are in], {}", heure(start));
}

async fn fetch(name: &str, seconds: u64) {
    say!("[{name} starts]");
    timing::timer(Duration::from_secs(seconds)).await;
    say!("[{name} ends]");
}
