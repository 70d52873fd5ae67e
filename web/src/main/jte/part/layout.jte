@import dev.stoker.web.Page
@import gg.jte.Content
@param Page page
@param String title
@param String area
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"includeIndicatorStyles":false,"allowEval":false,"allowScriptTags":false,"historyEnabled":false,"attributesToSettle":[]}'>
  <title>${title} · ${page.project()} · Stoker</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/stoker.css">
  <script src="/assets/stoker.js"></script>
  <script src="/assets/htmx.js" defer></script>
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <div>
    <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">Stoker<span>${page.project()}</span></a>
    <nav aria-label="Main">
      @template.part.link("/", "Project", area)
      @template.part.link("/runs", "Job tracker", area)
      @template.part.link("/shuffles", "Shuffles", area)
      @template.part.link("/runtimes", "Runtimes", area)
    </nav>
    <button id="theme" type="button" class="quiet" aria-label="Switch between light and dark" title="Light or dark">
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true"><circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5"></circle><path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor"></path></svg>
    </button>
  </div>
</header>
<main id="main" tabindex="-1">
  <p id="lost" class="banner warn" role="alert" hidden>The server does not answer, so this page is no longer live. If it was started again, open its new address.</p>
  @for(var line : page.said())
    <p class="banner ${line.warning() ? "warn" : "good"}" role="status"><span><strong>${line.verb()}</strong> @template.part.text(line.text())</span></p>
  @endfor
  ${content}
</main>
</body>
</html>
