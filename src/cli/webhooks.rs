//! `skewgate webhooks`

use std::path::PathBuf;

use super::Output;
use crate::cluster::registration::{self, Endpoint};
use crate::engine::Engine;
use crate::report::objects;
use crate::webhook::tls;

#[derive(clap::Args)]
pub struct Args {
    /// Where the API server reaches `skewgate serve`
    #[arg(long, value_parser = https_url, value_name = "https://HOST:PORT")]
    url: String,

    /// The CA that signed the serving certificate, as PEM
    #[arg(long, value_name = "FILE")]
    ca_file: PathBuf,

    /// How to print the configurations
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: objects::Format,
}

pub fn run(args: &Args, engine: &Engine) -> anyhow::Result<Output> {
    // Encoded afresh, so that a private key in the same file is not published with them.
    let certificates = tls::read_certificates(&args.ca_file)?;
    let blocks: Vec<_> = certificates.iter().map(|der| pem::Pem::new("CERTIFICATE", der.as_ref())).collect();
    let ca_bundle = pem::encode_many_config(&blocks, pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF));
    let endpoint = Endpoint { url: args.url.clone(), ca_bundle: ca_bundle.into_bytes() };

    let configurations = vec![
        serde_json::to_value(registration::validating(engine, &endpoint))?,
        serde_json::to_value(registration::mutating(engine, &endpoint))?,
    ];
    let mut output = Output::default();
    objects::write(configurations, args.output, &mut output.text)?;
    Ok(output)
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
