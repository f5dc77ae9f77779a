// Handlebars declares its runtime only under a name without the extension that ES modules need.
declare module 'handlebars/runtime.js' {
  import Handlebars from 'handlebars';
  export default Handlebars;
}
