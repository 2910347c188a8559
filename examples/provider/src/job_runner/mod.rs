//! `job-runner`: clients register and submit jobs over HTTP, and follow them over a WebSocket.

mod jobs;
mod wire;

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

#[derive(Clone, Default, clap::Args)]
pub struct Options {
    /// Leave out a capability: `cancel` or `approval`
    #[arg(long, value_name = "CAPABILITY")]
    pub without: Vec<String>,
    /// Break the protocol in this way
    #[arg(long)]
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Fault {
    /// A job succeeds without having started
    SkipsStart,
    /// A job reports progress after its end
    TalksAfterEnd,
    /// `job.succeeded` carries the data of `job.failed`
    WrongPayload,
    /// Times have no zone
    BadTimestamp,
    /// `job.succeeded` is never sent
    LosesEnd,
    /// A job's end is reported for the job before it
    MixesUpJobs,
    /// Events are called by another name
    RenamesEvent,
    /// A job's status stays `running`
    StaleStatus,
    /// Anyone may listen
    OpenDoor,
    /// The connection is dropped when a job starts
    HangsUp,
    /// Cancelling is accepted, and does nothing
    IgnoresCancel,
    /// A job goes on without its approval
    ApprovesItself,
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener, options: Options) {
    let runner = Arc::new(Mutex::new(jobs::Runner::new(options)));
    for stream in listener.incoming().flatten() {
        let runner = runner.clone();
        thread::spawn(move || wire::converse(stream, &runner).ok());
    }
}
