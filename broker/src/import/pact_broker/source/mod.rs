//! Reads a Pact Broker, which may be in use meanwhile.

mod applications;
mod client;
mod pacts;
mod placements;
mod results;
pub mod wire;

use std::sync::Mutex;

use contract_store::Store;
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde::{Serialize, de::DeserializeOwned};

use self::client::Client;
use super::{Error, Options, Result, history::History, notes::Subject};

pub struct Source {
    pub store: Store,
    client: Client,
    concurrency: usize,
    omissions: Mutex<Vec<String>>,
}

impl Source {
    pub fn new(options: &Options, store: Store) -> Result<Self> {
        let (client, concurrency) = (Client::new(options)?, options.concurrency.into());
        Ok(Self { store, client, concurrency, omissions: Mutex::default() })
    }

    /// Each thing is read before those that it rests on: what is live, then versions, then their
    /// pacts, then results. So no live version is missed, and no version lacks a pact that it had.
    pub async fn history(&self) -> Result<History> {
        let environments = self.environments().await?;
        let live = self.live_placements(&environments).await?;
        let listed = self.listed_applications().await?;
        let integrations = self.integrations(&listed).await?;
        let placements = self.placements(&environments, &listed, live).await?;
        let applications = self.applications(listed).await?;
        self.note_webhooks().await;
        Ok(History { environments, applications, placements, integrations })
    }

    /// What could not be brought.
    pub fn omissions(&self) -> Vec<String> {
        self.omissions
            .lock()
            .expect("nothing panics under this lock")
            .iter()
            .cloned()
            .sorted()
            .collect()
    }

    fn omit(&self, what: String) {
        self.omissions.lock().expect("nothing panics under this lock").push(what);
    }

    /// For what the import can do without: if the source withholds it, that is noted.
    fn or_omit<T>(&self, answer: Result<T>, what: impl FnOnce() -> String) -> Result<Option<T>> {
        match answer {
            Err(Error::Withheld(cause)) => {
                self.omit(format!("{}: {cause}", what()));
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    async fn note_webhooks(&self) {
        let url = self.client.url(&["webhooks"]);
        match self.client.get::<wire::Linked<wire::WebhookLinks>>(&url).await {
            Ok(list) => list.links.webhooks.into_iter().for_each(|link| {
                let name = link.name.unwrap_or(link.href);
                self.omit(format!("the webhook `{name}`: create it anew, with its secrets"));
            }),
            Err(_) => self.omit("any webhooks: the source does not list them".to_owned()),
        }
    }

    /// Does the work for several items at once, shows how far it is, and keeps their order.
    pub async fn each<I, T, F: Future<Output = Result<T>>>(
        &self,
        title: &'static str,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> F,
    ) -> Result<Vec<T>> {
        let items = Vec::from_iter(items);
        eprintln!("{title} ({})", items.len());
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::new(items.len() as u64).with_style(style.expect("it is a template"));
        let numbered = items.into_iter().map(work).enumerate();
        let tasks =
            stream::iter(numbered).map(|(index, task)| async move { Ok((index, task.await?)) });
        let done: Result<Vec<_>> =
            tasks.buffer_unordered(self.concurrency).inspect(|_| bar.inc(1)).try_collect().await;
        bar.finish_and_clear();
        Ok(done?.into_iter().sorted_by_key(|(index, _)| *index).map(|(_, done)| done).collect())
    }

    async fn recall<T>(&self, subject: &Subject) -> Result<Option<T>>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let subject = subject.clone();
        Ok(self.store.read(move |db| subject.read(db)).await?)
    }

    async fn remember<T: Serialize + Send + 'static>(
        &self,
        subject: Subject,
        note: T,
    ) -> Result<T> {
        self.store.write(move |db| Ok(subject.write(db, &note).map(|()| note)?)).await
    }

    /// Downloads only what no earlier run has.
    async fn once<T>(
        &self,
        subject: Subject,
        download: impl Future<Output = Result<T>>,
    ) -> Result<T>
    where
        T: Serialize + DeserializeOwned + Send + 'static,
    {
        match self.recall(&subject).await? {
            Some(known) => Ok(known),
            None => self.remember(subject, download.await?).await,
        }
    }
}
