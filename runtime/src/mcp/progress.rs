//! Passes a handler's progress on to the client.

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use tokio::sync::{oneshot, watch};

use crate::tool::{Context, Progress};

/// Gives `run` a context whose reports go to `client`.
pub(super) async fn with_reports<F: Future>(
    context: Context,
    token: ProgressToken,
    client: &Peer<RoleServer>,
    run: impl FnOnce(Context) -> F,
) -> F::Output {
    let ((reporter, reports), (finish, finished)) = (watch::channel(None), oneshot::channel());
    let running = async {
        let _finish = finish;
        run(context.with_progress(move |report| offer(&reporter, report))).await
    };
    tokio::join!(running, forward(reports, finished, token, client)).0
}

/// Keeps `report` for sending, unless it is no further than the last: MCP's progress must increase.
/// Only the newest report waits, so a slow client costs a busy handler no memory.
fn offer(reporter: &watch::Sender<Option<Progress>>, report: Progress) {
    reporter.send_if_modified(|last| {
        let advances =
            report.done.is_finite() && last.as_ref().is_none_or(|last| report.done > last.done);
        if advances {
            *last =
                Some(Progress { total: report.total.filter(|total| total.is_finite()), ..report });
        }
        advances
    });
}

/// Sends progress until the call has finished. The last report goes out before the result does.
async fn forward(
    mut reports: watch::Receiver<Option<Progress>>,
    mut finished: oneshot::Receiver<()>,
    token: ProgressToken,
    client: &Peer<RoleServer>,
) {
    let (mut is_running, mut sent) = (true, f64::NEG_INFINITY);
    while is_running {
        is_running = tokio::select! {
            biased;
            _ = &mut finished => false,
            Ok(()) = reports.changed() => true,
        };
        let report = reports.borrow_and_update().clone().filter(|report| report.done > sent);
        if let Some(Progress { done, total, message }) = report {
            let mut notice = ProgressNotificationParam::new(token.clone(), done);
            (notice.total, notice.message, sent) = (total, message, done);
            // A client that has gone needs no progress, and the call learns of it by cancellation.
            let _ = client.notify_progress(notice).await;
        }
    }
}
