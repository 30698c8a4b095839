//! Trap: the task starts to listen after the event was sent.
//!
//! Run it with `cargo run -p async-02 --example event_is_lost`.

use std::rc::Rc;
use std::time::Duration;

use async_std::{future, task};
use event_listener::Event;
use timing::say;

#[async_std::main]
async fn main() {
    let _run = timing::start("11.2: event is lost");
    let ready = Rc::new(Event::new());

    let subscriber = task::spawn_local({
        let ready = ready.clone();
        async move { ready.listen().await }
    });

    say!("[the event is sent], listeners: {}", ready.notify(usize::MAX));

    match future::timeout(timing::real(Duration::from_secs(1)), subscriber).await {
        Ok(()) => say!("[the subscriber heard it]"),
        Err(_) => say!("[the subscriber is still waiting]"),
    }
}
