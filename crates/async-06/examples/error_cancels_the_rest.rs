//! An upload and a backup.

use std::time::Duration;

use async_std::task;
use futures_lite::future::try_zip;
use timing::{say, traced};

fn main() {
    let _run = timing::start("11.6: an upload and a backup");
    task::block_on(traced("main", script()));
}

async fn script() {
    let upload = traced("upload", async {
        timing::timer(Duration::from_millis(500)).await;
        Err::<(), _>("the upload failed")
    });
    let backup = traced("backup", async {
        timing::timer(Duration::from_secs(1)).await;
        say!("the backup is done");
        Ok(())
    });
    if let Err(error) = try_zip(upload, backup).await {
        say!("{error}");
    }
    timing::timer(Duration::from_secs(1)).await;
    say!("good night");
}
