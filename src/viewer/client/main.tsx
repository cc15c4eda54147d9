import { render } from 'preact';
import { keepToken } from './server.js';
import { App } from './shell.js';

keepToken();
render(<App />, document.body);
