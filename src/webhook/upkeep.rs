//! Keeps the certificate fresh and the webhook configurations in step, until the server stops.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Certificates, Gate};
use crate::cluster::{Registrar, Trouble};

const POLL: Duration = Duration::from_millis(500);
/// For the readiness probe to put this replica behind the Service. Entries that fail closed must
/// not be registered before anyone answers them.
const ENDPOINT_DELAY: Duration = Duration::from_secs(4);

pub async fn run(gate: Arc<Gate>, mut certificates: Certificates, mut registrar: Option<Registrar>) {
    let mut is_stopping = gate.is_stopping.subscribe();
    tokio::select! {
        () = keep_up(&gate, &mut certificates, registrar.as_mut()) => {}
        _ = is_stopping.wait_for(|is_stopping| *is_stopping) => {}
    }
    gate.metrics.leader.set(0);
    if let Some(registrar) = registrar {
        registrar.resign().await;
    }
}

async fn keep_up(gate: &Gate, certificates: &mut Certificates, mut registrar: Option<&mut Registrar>) {
    let (mut trouble, mut unready_at) = (Trouble::default(), Instant::now());
    loop {
        if gate.unready().is_some() {
            unready_at = Instant::now();
        }
        let refreshed = certificates.refresh().await;
        if let Some(registrar) = &mut registrar {
            let engine =
                (unready_at.elapsed() >= ENDPOINT_DELAY && gate.unready().is_none()).then(|| gate.engine.load_full());
            registrar.sync(&certificates.authorities(), engine).await;
            gate.metrics.leader.set(registrar.is_leading().into());
            gate.metrics.registration_failing.set((!registrar.is_in_step()).into());
        }
        let promoted = certificates.promote(gate, registrar.as_deref());
        trouble.report("the certificate cannot be updated, so the last good one stays", refreshed.and(promoted));
        gate.metrics.certificate_failing.set(trouble.is_present().into());
        sleep(POLL).await;
    }
}
