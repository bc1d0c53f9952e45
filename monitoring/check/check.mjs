// Checks the dashboards against Grafana's own types. Each is written out as a typed literal for the TypeScript compiler.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const PANELS = { timeseries: 'TimeSeries', stat: 'Stat', table: 'Table', 'state-timeline': 'StateTimeline' };

const PRELUDE = `
  import type { Dashboard } from '@grafana/schema';
  // JSON holds the values of enums, not their members.
  type Json<T> = T extends string ? \`\${T}\` : T extends object ? { [K in keyof T]: Json<T[K]> } : T;`;

const literal = (value, type) => `(${JSON.stringify(value)}) satisfies Json<${type}>;`;

function panelChecks(panel) {
  const name = PANELS[panel.type];
  if (!name) throw new Error(`Add the panel type ${panel.type} to PANELS`);
  const types = `import('@grafana/schema/dist/esm/raw/composable/${name.toLowerCase()}/panelcfg/x/${name}PanelCfg_types.gen')`;
  const custom = panel.fieldConfig.defaults.custom;
  return [literal(panel.options, `${types}.Options`), custom ? literal(custom, `${types}.FieldConfig`) : ''];
}

function fitsSchema(name, dashboard) {
  const file = `target/${name}.ts`;
  writeFileSync(file, [PRELUDE, literal(dashboard, 'Dashboard'), ...dashboard.panels.flatMap(panelChecks)].join('\n'));
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'preserve', '--pretty', 'false'];
  return spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options, file], { stdio: 'inherit' }).status === 0;
}

mkdirSync('target', { recursive: true });
for (const name of readdirSync('../grafana/dashboards')) {
  const dashboard = JSON.parse(readFileSync(`../grafana/dashboards/${name}`, 'utf8'));
  const fits = fitsSchema(name, dashboard);
  console.log(`${name}: ${fits ? `${dashboard.panels.length} panels fit` : 'does not fit'} the schema`);
  if (!fits) process.exitCode = 1;
}
