//! `skewgate webhooks`

use std::path::PathBuf;

use anyhow::ensure;
use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use serde_json::to_value;

use super::Output;
use crate::certs::Certificate;
use crate::cluster::registration::{Address, Configuration, Endpoint, fits_client_side_apply};
use crate::judge::Engine;
use crate::report::objects;
use crate::text::{quoted, some_of};

#[derive(clap::Args)]
pub struct Args {
    /// Where the API server reaches `skewgate serve`
    #[arg(long, value_parser = https_url, value_name = "https://HOST:PORT")]
    url: String,

    /// The CA that signed the serving certificate, as PEM
    #[arg(long, value_name = "FILE")]
    ca_file: PathBuf,

    /// Also send new pods that name a Topology, for `serve --place-pods`
    #[arg(long)]
    place_pods: bool,

    /// How to print the configurations
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: objects::Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    // Encoded afresh, so that a private key in the same file is not published with them.
    let ca_bundle = Certificate::to_pem(&Certificate::read(&args.ca_file)?);
    let endpoint = Endpoint { address: Address::Url(args.url.clone()), ca_bundle, places_pods: args.place_pods };
    let (validating, left_out) = ValidatingWebhookConfiguration::desired(engine, &endpoint);
    let names = some_of(left_out.iter().map(|name| quoted(name)), ", ");
    ensure!(left_out.is_empty(), "one configuration has no room for the rules of {names}; guard fewer resources");
    if !fits_client_side_apply(&validating) {
        anstream::eprintln!("note: this is too large for a plain kubectl apply; add --server-side");
    }
    let configurations =
        vec![to_value(validating)?, to_value(MutatingWebhookConfiguration::desired(engine, &endpoint).0)?];
    Output::of(|out| objects::write(configurations, args.output, out))
}

fn https_url(text: &str) -> Result<String, &'static str> {
    let is_sound =
        |url: http::Uri| url.scheme_str() == Some("https") && url.host().is_some_and(|host| !host.is_empty());
    if text.parse().is_ok_and(is_sound) && !text.contains(['@', '?', '#']) {
        Ok(text.trim_end_matches('/').to_owned())
    } else {
        Err("write https://HOST:PORT, with no user, query or fragment")
    }
}
