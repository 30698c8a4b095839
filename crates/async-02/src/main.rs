//! 11.2: a task hands its results to subscribers through events.
//!
//! Run it with `cargo run -p async-02`.

use std::time::{Duration, Instant};

use async_std::task::{self, JoinHandle};
use event_listener::{Event, IntoNotification};
use serde::Serialize;
use serde_json::json;
use timing::{heure, say, traced};

#[derive(Clone, Serialize)]
struct Success {
    success: u32,
}

#[derive(Clone, Serialize)]
struct Failure {
    failure: u32,
}

// How many listeners an event wakes.
const EVERYONE: usize = usize::MAX;

fn main() {
    let _run = timing::start("11.2: events");
    task::block_on(traced("main", script()));
}

async fn script() {
    let start = Instant::now();
    say!("[début du script], {}", heure(None));

    let success = Event::<Success>::with_tag();
    let failure = Event::<Failure>::with_tag();
    let on_success = subscribe(&success, "timer1Success", start);
    let on_failure = subscribe(&failure, "timer1Failure", start);

    let one_second = timing::timer(Duration::from_secs(1));
    let action = task::spawn_local(traced("action", async move {
        one_second.await;
        say!("[setTimeout, fin du timer d'1 s], {}", heure(start));
        success.notify(EVERYONE.tag(Success { success: 4 }));
        failure.notify(EVERYONE.tag(Failure { failure: 6 }));
    }));

    say!("[fin du code principal du script], {}", heure(start));

    action.await;
    on_success.await;
    on_failure.await;
}

fn subscribe<T>(
    event: &Event<T>,
    name: &'static str,
    start: Instant,
) -> JoinHandle<()>
where
    T: Serialize + 'static,
{
    // Listen now. The task starts later, and could miss the event.
    let listener = event.listen();
    task::spawn_local(traced(name, async move {
        let value = listener.await;
        let result = json!(value);
        let time = heure(start);
        say!(
            "la fonction asynchrone du timer a rendu le résultat \
             [{result}], {time}, via l'événement [{name}]"
        );
    }))
}
