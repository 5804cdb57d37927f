/** Shows what the address asks for: #/, #/run, #/lineage, #/lineage/ID or #/page/ID. */
function route() {
  const [, name = '', encoded] = location.hash.split('/');
  const id = encoded && decodeURIComponent(encoded);
  const place = id ? placeOf.get(id) : -1;
  const main = byId('view', HTMLElement);
  if (place === undefined) main.replaceChildren(missingView(id));
  else if (name === 'lineage') main.replaceChildren(lineageView(place));
  else if (name === 'page' && id) main.replaceChildren(entryView(place));
  else main.replaceChildren(name === 'run' ? runView() : overviewView());
  document.title = id && place !== undefined ? `${entries[place].name} · ${site.project}` : site.project;
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.getAttribute('href') === `#/${name}` ? 'page' : null;
  main.scrollTop = 0;
  focusView();
}

function focusView() {
  const main = byId('view', HTMLElement);
  (main.querySelector('canvas') ?? main).focus({ preventScroll: true });
}

function startTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement.dataset;
  const announce = () => document.querySelector('canvas')?.dispatchEvent(new Event('themechange'));
  system.onchange = announce;
  byId('theme', HTMLElement).onclick = () => {
    root.theme = (root.theme ? root.theme === 'dark' : system.matches) ? 'light' : 'dark';
    announce();
  };
}

startTheme();
startSearch();
addEventListener('hashchange', route);
route();
