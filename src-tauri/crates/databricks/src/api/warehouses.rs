use lakeshift_core::{Problem, SqlWarehouse};
use reqwest::Method;
use serde_json::{Value as Json, json};

use super::{Client, Repeat};

const WAREHOUSES: &str = "/api/2.0/sql/warehouses";

impl Client {
    pub fn warehouses(&self) -> Result<Vec<SqlWarehouse>, Problem> {
        let found: Vec<Json> = self.list(self.host.url(WAREHOUSES, &[]), &[], "warehouses")?;
        Ok(found.iter().map(warehouse_of).filter(|warehouse| !warehouse.state.starts_with("DELET")).collect())
    }

    pub fn warehouse(&self, id: &str) -> Result<SqlWarehouse, Problem> {
        Ok(warehouse_of(&self.get(&self.host.url(WAREHOUSES, &[id]))?))
    }

    pub fn start_warehouse(&self, id: &str) -> Result<(), Problem> {
        self.send(
            Method::POST,
            &self.host.url(WAREHOUSES, &[id, "start"]),
            Some(&json!({})),
            Repeat::Freely,
        )?;
        Ok(())
    }
}

fn warehouse_of(json: &Json) -> SqlWarehouse {
    let text = |key: &str| json[key].as_str().map(str::to_owned);
    SqlWarehouse {
        id: text("id").unwrap_or_default(),
        name: text("name").unwrap_or_default(),
        size: text("cluster_size"),
        state: text("state").unwrap_or_default(),
    }
}
