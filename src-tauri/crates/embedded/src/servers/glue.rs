//! The AWS Glue Data Catalog. Its grants are Lake Formation's or IAM's, which are not read.

use std::time::{Duration, SystemTime};

use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4;
use lakeshift_core::inventory::HiveObject;
use lakeshift_core::{CatalogKind, CatalogSettings, ErrorCode, FullName, Problem};
use lakeshift_formats::AwsSignIn;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value as Json, json};

use super::hive::{function_of, schema_of};
use super::http::{Http, Intent};
use super::{Catalog, Listed, PartitionEntry, Recorded, TableEntry, absent, change_parameters, unexpected};

const SIGN_IN: &str = "Sign in again with the AWS command line, or check the connection's profile.";
/// What Glue takes back of a table, and of a database, that it gave.
const TABLE_INPUT: &str = "Name Description Owner LastAccessTime LastAnalyzedTime Retention StorageDescriptor PartitionKeys \
    ViewOriginalText ViewExpandedText TableType Parameters TargetTable";
const DATABASE_INPUT: &str =
    "Name Description LocationUri Parameters CreateTableDefaultPermissions TargetDatabase";
/// Glue's own limits.
const DELETED_PER_CALL: usize = 25;
const CREATED_PER_CALL: usize = 100;

pub struct Glue {
    http: Http,
    endpoint: String,
    region: String,
    /// Absent for the caller's own.
    account: Option<String>,
    sign_in: AwsSignIn,
}

impl Glue {
    /// `address` is `glue://REGION` or `glue://REGION/ACCOUNT`. Sends nothing yet.
    pub fn new(address: &str, settings: &CatalogSettings, patience: Duration) -> Result<Self, Problem> {
        let place = address.trim_start_matches("glue://");
        let (region, account) =
            place.split_once('/').map_or((place, None), |(region, account)| (region, Some(account.into())));
        let sign_in = AwsSignIn::to("Glue", settings.profile.as_deref(), Some(region))
            .map_err(|cause| not_signed_in(address, &cause))?;
        let own = format!(
            "https://glue.{region}.amazonaws.com{}",
            if region.starts_with("cn-") { ".cn" } else { "" }
        );
        let endpoint = format!(
            "{}/",
            settings.endpoint.clone().or(sign_in.endpoint.clone()).unwrap_or(own).trim_end_matches('/')
        );
        Ok(Self {
            http: Http::new(address, &endpoint, patience)?,
            endpoint,
            region: region.into(),
            account,
            sign_in,
        })
    }

    /// `None` if a read finds no such object.
    fn call(&self, action: &str, mut body: Json) -> Result<Option<Json>, Problem> {
        let intent = if action.starts_with("Get") { Intent::Read } else { Intent::Write };
        body["CatalogId"] = json!(self.account);
        body.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        match self.http.send(intent, &|client| self.signed(client, action, body.to_string()))? {
            Err(refusal) if refusal.is_absence() && intent == Intent::Read => Ok(None),
            answer => answer.map(Some).map_err(|refusal| self.http.problem(refusal, SIGN_IN)),
        }
    }

    fn signed(&self, client: &Client, action: &str, body: String) -> Result<RequestBuilder, Problem> {
        let failed = |cause: String| not_signed_in(self.address(), &cause);
        let (identity, target) =
            (self.sign_in.credentials().map_err(failed)?.into(), format!("AWSGlue.{action}"));
        let headers = [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", &target)];
        let signing = v4::SigningParams::builder().identity(&identity).region(&self.region).name("glue");
        let signing = signing
            .time(SystemTime::now())
            .settings(SigningSettings::default())
            .build()
            .map_err(|error| failed(error.to_string()))?;
        let signable = SignableRequest::new(
            "POST",
            &self.endpoint,
            headers.into_iter(),
            SignableBody::Bytes(body.as_bytes()),
        );
        let signature = signable
            .and_then(|request| sign(request, &signing.into()))
            .map_err(|error| failed(error.to_string()))?;
        let all = headers.into_iter().chain(signature.output().headers());
        Ok(all
            .fold(client.post(&self.endpoint), |request, (name, value)| request.header(name, value))
            .body(body))
    }

    fn all(&self, action: &str, items: &str, request: Json) -> Result<Vec<Json>, Problem> {
        self.http.all(items, "NextToken", |token| {
            let mut request = request.clone();
            request["NextToken"] = json!(token);
            Ok(self.call(action, request)?.unwrap_or_default())
        })
    }

    /// A batch succeeds as a whole, and lists its failures.
    fn in_batches(
        &self,
        action: &str,
        table: &FullName,
        list: &str,
        items: &[Json],
        size: usize,
    ) -> Result<(), Problem> {
        for batch in items.chunks(size) {
            let answer = self
                .call(action, json!({ "DatabaseName": table.schema, "TableName": table.name, list: batch }))?
                .unwrap_or_default();
            if let Some(failure) = answer["Errors"].get(0) {
                let message = format!(
                    "{} refused the partition {}: {}",
                    self.address(),
                    failure["PartitionValues"],
                    failure["ErrorDetail"]["ErrorMessage"]
                );
                return Err(Problem::new(ErrorCode::Rejected, message, "Remove the cause, and try again."));
            }
        }
        Ok(())
    }

    /// It fails if the entry has had another version since `now`.
    fn update(&self, name: &FullName, now: &TableEntry, new: &TableEntry) -> Result<(), Problem> {
        let request = json!({ "DatabaseName": name.schema, "TableInput": only(TABLE_INPUT, json!(new)), "VersionId": now.text("VersionId") });
        self.call("UpdateTable", request).map(drop)
    }

    fn database(&self, name: &FullName) -> Result<Option<Json>, Problem> {
        Ok(self.call("GetDatabase", json!({ "Name": name.schema }))?.map(|answer| answer["Database"].clone()))
    }

    fn parsed<T: serde::de::DeserializeOwned>(&self, answer: Json) -> Result<T, Problem> {
        serde_json::from_value(without_nulls(answer)).map_err(|error| unexpected(self.address(), error))
    }
}

impl Catalog for Glue {
    fn kind(&self) -> CatalogKind {
        CatalogKind::Glue
    }

    fn address(&self) -> &str {
        &self.http.address
    }

    fn schema_names(&self, _: &str) -> Result<Vec<String>, Problem> {
        let databases = self.all("GetDatabases", "DatabaseList", json!({ "MaxResults": 100 }))?;
        Ok(databases.iter().filter_map(|database| database["Name"].as_str().map(Into::into)).collect())
    }

    fn schema(&self, name: &FullName) -> Result<Option<HiveObject>, Problem> {
        Ok(self.database(name)?.map(|database| schema_of(&name.schema, &database)))
    }

    fn tables(&self, schema: &FullName) -> Result<Vec<Listed>, Problem> {
        let tables =
            self.all("GetTables", "TableList", json!({ "DatabaseName": schema.schema, "MaxResults": 100 }))?;
        let read = |table: Json| {
            let name = table["Name"].as_str().unwrap_or_default().to_owned();
            self.parsed(table).map_err(|problem| (name, problem))
        };
        Ok(tables.into_iter().map(read).collect())
    }

    fn table(&self, name: &FullName) -> Result<Option<TableEntry>, Problem> {
        let answer = self.call("GetTable", json!({ "DatabaseName": name.schema, "Name": name.name }))?;
        answer.map(|answer| self.parsed(answer["Table"].clone())).transpose()
    }

    fn partitions(&self, table: &FullName) -> Result<Option<Vec<PartitionEntry>>, Problem> {
        let request = json!({ "DatabaseName": table.schema, "TableName": table.name, "MaxResults": 1000 });
        self.parsed(self.all("GetPartitions", "Partitions", request)?.into())
    }

    fn functions(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        let request = json!({ "DatabaseName": schema.schema, "Pattern": ".*", "MaxResults": 100 });
        let function = |found: &Json| {
            function_of(&schema.schema, found["FunctionName"].as_str().unwrap_or_default(), found)
        };
        Ok(self
            .all("GetUserDefinedFunctions", "UserDefinedFunctions", request)?
            .iter()
            .map(function)
            .collect())
    }

    fn set_parameters(&self, name: &FullName, changes: &[(String, Option<String>)]) -> Result<(), Problem> {
        if name.name.is_empty() {
            let mut database = self.database(name)?.ok_or_else(|| absent(self, name))?;
            let mut parameters = schema_of(&name.schema, &database).properties;
            change_parameters(&mut parameters, changes);
            database["Parameters"] = json!(parameters);
            return self
                .call(
                    "UpdateDatabase",
                    json!({ "Name": name.schema, "DatabaseInput": only(DATABASE_INPUT, database) }),
                )
                .map(drop);
        }
        let mut table = self.table(name)?.ok_or_else(|| absent(self, name))?;
        change_parameters(&mut table.parameters, changes);
        self.update(name, &table, &table)
    }

    fn create(&self, name: &FullName, table: &TableEntry) -> Result<(), Problem> {
        self.call(
            "CreateTable",
            json!({ "DatabaseName": name.schema, "TableInput": only(TABLE_INPUT, json!(table)) }),
        )
        .map(drop)
    }

    fn remove(&self, name: &FullName) -> Result<(), Problem> {
        self.call("DeleteTable", json!({ "DatabaseName": name.schema, "Name": name.name })).map(drop)
    }

    /// Deleting the table would lose its Lake Formation permissions. Its partitions cannot be deleted once its keys have changed.
    fn alter(&self, name: &FullName, now: &Recorded, new: &TableEntry) -> Result<bool, Problem> {
        let values = Vec::from_iter(
            now.partitions.iter().flatten().map(|partition| json!({ "Values": partition.values })),
        );
        self.in_batches("BatchDeletePartition", name, "PartitionsToDelete", &values, DELETED_PER_CALL)?;
        self.update(name, &now.table, new).map(|()| true)
    }

    fn add_partitions(&self, table: &FullName, partitions: &[&PartitionEntry]) -> Result<(), Problem> {
        let inputs = Vec::from_iter(partitions.iter().map(|partition| json!(partition)));
        self.in_batches("BatchCreatePartition", table, "PartitionInputList", &inputs, CREATED_PER_CALL)
    }
}

fn only(keys: &str, object: Json) -> Json {
    keys.split_whitespace()
        .filter_map(|key| Some((key, object.get(key).filter(|value| !value.is_null())?.clone())))
        .collect()
}

fn without_nulls(json: Json) -> Json {
    match json {
        Json::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

fn not_signed_in(address: &str, cause: &str) -> Problem {
    Problem::new(
        ErrorCode::NotSignedIn,
        format!("There are no AWS credentials for {address}: {cause}"),
        SIGN_IN,
    )
}
