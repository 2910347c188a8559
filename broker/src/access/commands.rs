//! `contract-broker token`, which works on the database and so needs no token itself.

use std::error::Error;

use actix_web::rt::System;
use contract_model::{
    access::{Caller, Role},
    api::access::{NewToken, Token},
};
use contract_store::Store;

use crate::{Database, app::access::tokens};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Create a token, and print it once
    Create {
        /// Whose it is, for the audit log
        #[arg(long, default_value = "admin")]
        name: String,
        /// read, write or admin
        #[arg(long, default_value_t = Role::Admin)]
        role: Role,
        /// Let it write only for this application; may be repeated
        #[arg(long = "application", value_name = "NAME")]
        applications: Vec<String>,
        /// Let it record only in this environment; may be repeated
        #[arg(long = "environment", value_name = "NAME")]
        environments: Vec<String>,
        /// How long until it expires [default: 365]
        #[arg(long, value_name = "DAYS")]
        valid_days: Option<u16>,
    },
    /// List tokens
    List,
    /// Revoke a token, on every replica at once
    Revoke {
        /// The id that `list` shows
        id: i64,
    },
}

impl Arguments {
    pub fn run(self) -> Result<(), Box<dyn Error>> {
        let operator = Caller::unlimited("operator", Role::Admin);
        let (location, is_new) = (&self.database.location, self.database.is_missing());
        let hint = "hint: run this in the broker's folder, or give its --database";
        if is_new && !matches!(self.command, Command::Create { .. }) {
            return Err(format!("there is no database {location}\n{hint}").into());
        }
        let store = Store::open(location)?.as_caller(operator, "contract-broker token");
        if is_new {
            eprintln!(
                "Made a new database, {location}; the token works only on a broker that serves it."
            );
        }
        let lines = System::new().block_on(async {
            match self.command {
                Command::Create { name, role, applications, environments, valid_days } => {
                    let new = NewToken {
                        caller: Caller { name, role, applications, environments },
                        valid_days,
                    };
                    store.write(|db| Ok(Vec::from_iter(tokens::create(db, new)?.secret))).await
                }
                Command::List => store.scan(|db| Ok(db.tokens()?.iter().map(line).collect())).await,
                Command::Revoke { id } => {
                    store
                        .write(move |db| tokens::revoke(db, id).map(|token| vec![line(&token)]))
                        .await
                }
            }
        })?;
        lines.iter().for_each(|line| println!("{line}"));
        Ok(())
    }
}

fn line(Token { id, caller, expires_at, revoked_at, .. }: &Token) -> String {
    let end = revoked_at.map_or(format!("expires {}", expires_at.date_naive()), |at| {
        format!("revoked {}", at.date_naive())
    });
    let limits = [caller.applications.as_slice(), &caller.environments].concat().join(", ");
    format!("{id}\t{}\t{}\t{end}\t{limits}", caller.name, caller.role)
}
