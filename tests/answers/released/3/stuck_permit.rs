//! One solution to `stuck_permit`.

use std::sync::Arc;

use exercises::{Failure, Job, Page, download};
use futures::{StreamExt, stream};
use tokio::sync::Semaphore;

const PAGES_AT_ONCE: usize = 3;

async fn mirror(
    names: Vec<String>,
    permits: Arc<Semaphore>,
    upload: fn(Page) -> Job,
) -> Result<(), Failure> {
    // The upload is part of each page's future, so the stream goes on
    // polling the other pages while it waits for its permit.
    let copy = async |name: String| {
        let page = with_permit(&permits, download(&name)).await?;
        with_permit(&permits, upload(page)).await;
        Ok(())
    };
    let mut copies = stream::iter(names)
        .map(copy)
        .buffer_unordered(PAGES_AT_ONCE);
    while let Some(result) = copies.next().await {
        result?;
    }
    Ok(())
}

/// Awaits `job` with a permit in hand.
async fn with_permit<F: Future>(
    permits: &Semaphore,
    job: F,
) -> F::Output {
    let _permit = permits.acquire().await.expect("nobody closes it");
    job.await
}

fn main() {
    exercises::judge::stuck_permit(mirror);
}
