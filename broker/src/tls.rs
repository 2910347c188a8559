use std::{error::Error, path::PathBuf};

use rustls::{
    ServerConfig,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Settings {
    /// Serve https with this certificate chain, in PEM
    #[arg(
        long,
        env = "CONTRACT_BROKER_TLS_CERTIFICATE",
        value_name = "FILE",
        requires = "tls_key"
    )]
    tls_certificate: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(
        long,
        env = "CONTRACT_BROKER_TLS_KEY",
        value_name = "FILE",
        requires = "tls_certificate"
    )]
    tls_key: Option<PathBuf>,
}

impl Settings {
    pub fn load(self) -> Result<Option<ServerConfig>, Box<dyn Error>> {
        let Some((certificate, key)) = self.tls_certificate.zip(self.tls_key) else {
            return Ok(None);
        };
        let unreadable = |file: &PathBuf, error| format!("cannot read {}: {error}", file.display());
        let chain = CertificateDer::pem_file_iter(&certificate).and_then(Iterator::collect);
        let chain = chain.map_err(|error| unreadable(&certificate, error))?;
        let key = PrivateKeyDer::from_pem_file(&key).map_err(|error| unreadable(&key, error))?;
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        Ok(Some(
            config
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(chain, key)?,
        ))
    }
}
