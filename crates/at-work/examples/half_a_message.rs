//! A slow sender.

use timing::traced;
use tokio::io::{self, AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::{Duration, sleep};

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let (mut sender, socket) = io::duplex(64);
    tokio::spawn(traced("sender", async move {
        sender.write_all(b"pay 10").await?;
        sleep(Duration::from_millis(600)).await;
        sender.write_all(b"05\n").await
    }));

    let mut socket = BufReader::new(socket);
    loop {
        let mut line = String::new();
        tokio::select! {
            read = traced("read", socket.read_line(&mut line)) => match read? {
                0 => return Ok(()),
                _ => print!("got {line}"),
            },
            () = sleep(Duration::from_millis(400)) => println!("waiting"),
        }
    }
}
