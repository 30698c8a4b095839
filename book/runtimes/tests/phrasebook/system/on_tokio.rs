use futures_lite::future::or;

use crate::common::*;

#[tokio::test]
async fn files_are_written_read_and_listed() -> Checked {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.txt");
    // ANCHOR: file
    use tokio::fs;

    fs::write(&path, "hello").await?;
    let text = fs::read_to_string(&path).await?;
    // ANCHOR_END: file
    assert_eq!(text, "hello");
    assert_eq!(fs::read(&path).await?, b"hello");
    fs::write(&path, NOT_UTF8).await?;
    assert!(fs::read_to_string(&path).await.is_err());

    // A write that cannot succeed fails only at the flush.
    use tokio::io::AsyncWriteExt;
    let mut read_only = fs::File::open(&path).await?;
    read_only.write_all(b"hello").await?;
    assert!(read_only.flush().await.is_err());

    let mut names = Vec::new();
    let mut handle = |name| names.push(name);
    let folder = folder.path();
    // ANCHOR: readdir
    let mut entries = tokio::fs::read_dir(folder).await?;
    while let Some(entry) = entries.next_entry().await? {
        handle(entry.file_name());
    }
    // ANCHOR_END: readdir
    assert_eq!(names, ["a.txt"]);
    Ok(())
}

#[tokio::test]
async fn each_connection_has_a_task_and_outlasts_its_peers_end()
-> Checked {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    async fn serve(
        mut socket: tokio::net::TcpStream,
    ) -> std::io::Result<()> {
        socket.read_to_end(&mut Vec::new()).await?;
        socket.write_all(b"bye").await
    }
    let (tell, address) = futures::channel::oneshot::channel();
    let ready = |address| tell.send(address).unwrap();
    let server = async {
        // ANCHOR: server
        use tokio::net::TcpListener;

        let listener = TcpListener::bind("127.0.0.1:0").await?;
        ready(listener.local_addr()?);
        loop {
            let Ok((socket, _)) = listener.accept().await else {
                // Out of file handles, say.
                tokio::time::sleep(ms(100)).await;
                continue;
            };
            tokio::spawn(serve(socket));
        }
        // ANCHOR_END: server
    };
    let client = async {
        let address = address.await?;
        let _silent = TcpStream::connect(address).await?;
        // ANCHOR: connect
        use tokio::net::TcpStream;

        let mut socket = TcpStream::connect(address).await?;
        // ANCHOR_END: connect
        socket.shutdown().await?;
        let mut reply = String::new();
        socket.read_to_string(&mut reply).await?;
        assert_eq!(reply, "bye");

        // Nobody listens on the port of our own end.
        let unheard = TcpStream::connect(socket.local_addr()?);
        assert!(unheard.await.is_err());
        Checked::Ok(())
    };
    or(server, client).await?;
    Ok(())
}

#[tokio::test]
async fn a_child_that_fails_is_no_error() -> Checked {
    let program = std::env::current_exe()?;
    let args = ["--no-such-option"];
    // ANCHOR: exec
    let output = tokio::process::Command::new(program)
        .args(args)
        .kill_on_drop(true)
        .output()
        .await?;
    let failed = !output.status.success();
    // ANCHOR_END: exec
    assert!(failed);
    Ok(())
}

#[tokio::test]
async fn a_child_outlives_its_future_without_kill_on_drop() -> Checked {
    for kills in [false, true] {
        let (input, pipe) = std::io::pipe()?;
        let mut child =
            tokio::process::Command::from(reading_program()?);
        child.stdin(input).stdout(std::process::Stdio::null());
        assert!(waits(child.kill_on_drop(kills).status()));
        drop(child);
        assert_eq!(still_reads(pipe), !kills);
    }
    Ok(())
}
