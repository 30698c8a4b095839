//! The `local` flavor gives local tasks a place to run.

use std::{rc::Rc, time::Duration};
use timing::traced;
use tokio::{task, time::sleep};

#[tokio::main(flavor = "local")]
async fn main() -> Result<(), task::JoinError> {
    let user = Rc::new("Ada");
    let name = Rc::clone(&user);
    println!("start");
    let greeting = task::spawn_local(traced("greeting", async move {
        sleep(Duration::from_millis(200)).await;
        println!("hello, {name}");
    }));
    println!("waiting for {user}");
    greeting.await
}
