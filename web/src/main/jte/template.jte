@import dev.stoker.project.Project
@import dev.stoker.protocol.Diagnostic
@import dev.stoker.template.Kind
@import dev.stoker.web.Page
@import java.util.List
@import java.util.Locale
@import java.util.Map
@param Page page
@param Project project
@param Kind kind
@param String text
@param String revision
@param String templateRevision
@param Map<String, String> previews
@param List<Diagnostic> problems
@template.part.layout(page = page, title = "Template of " + kind.fileName(), area = "Project", content = @`
  <p class="crumbs"><a href="/">Project</a> / <a href="/settings">Settings</a></p>
  <form method="post" action="/settings/templates/${kind.name().toLowerCase(Locale.ROOT)}">
    @template.part.fields(page, revision)
    <input type="hidden" name="templateRevision" value="${templateRevision}">
    <div class="head">
      <div><h1>Template of ${kind.fileName()}</h1><p class="facts">Mustache, saved as <code>templates/${kind.fileName()}</code></p></div>
      <div class="actions">
        @if(!templateRevision.equals("none"))<button class="danger" name="action" value="reset" data-confirm="Delete your template and use the default?">Use the default</button>@endif
        <button name="action" value="preview">Preview</button>
        <button class="primary" name="action" value="save">Save</button>
      </div>
    </div>
    @if(project.hasOwnBuildFiles())<p class="banner warn">Templates are off, so this one is not used.</p>@endif
    @template.part.problems(problems)
    <div class="pair">
      <section class="card">
        <header><h2><label for="text">Template</label></h2></header>
        <textarea id="text" class="editor" name="text" spellcheck="false" wrap="off">
${text}</textarea>
      </section>
      <section class="card" id="preview">
        <header><h2>Preview</h2></header>
        @if(previews.isEmpty())
          <p class="empty">${problems.isEmpty() ? "No pipeline of this project gets a " + kind.fileName() + "." : "There is none until the problem is mended."}</p>
        @endif
        @for(var preview : previews.entrySet())
          <details class="file" open="${preview.getKey().equals(previews.keySet().iterator().next())}">
            <summary><code>pipelines/${preview.getKey()}/${kind.fileName()}</code></summary>
            <pre tabindex="0">${preview.getValue()}</pre>
          </details>
        @endfor
      </section>
    </div>
  </form>
`)
