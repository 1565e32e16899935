//! Passes a handler's progress on to the client.

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::{oneshot, watch};

use crate::tool::Progress;

/// Keeps `report` for sending, unless it is no further than the last: MCP's progress must increase.
/// Only the newest report waits, so a slow client costs a busy handler no memory.
pub(super) fn offer(reporter: &watch::Sender<Option<Progress>>, report: Progress) {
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
pub(super) async fn forward(
    mut reports: watch::Receiver<Option<Progress>>,
    mut finished: oneshot::Receiver<()>,
    request: &RequestContext<RoleServer>,
) {
    let Some(token) = request.meta.get_progress_token() else { return };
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
            let _ = request.peer.notify_progress(notice).await;
        }
    }
}
