//! A stock list that is flushed before its writer is dropped.

use timing::traced;
use tokio::io::{self, AsyncWriteExt, BufWriter};
use tokio::time::{Duration, sleep};

async fn report() -> io::Result<()> {
    println!("In stock:");
    let mut output = BufWriter::new(io::stdout());
    for row in ["apples\n", "pears\n"] {
        sleep(Duration::from_millis(200)).await;
        output.write_all(row.as_bytes()).await?;
    }
    output.flush().await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    traced("report", report()).await
}
