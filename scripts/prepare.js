import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm builds a clone or a git URL through this script, but under --global it does not install the build tools first.
// The flags override those that the outer npm hands down.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --ignore-scripts --include=dev --global=false --location=project --prefix=.', { stdio: 'inherit' });
}
execSync('npm run build', { stdio: 'inherit' });
