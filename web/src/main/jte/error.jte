@import dev.stoker.protocol.Diagnostic
@import dev.stoker.web.Page
@import java.util.List
@param Page page
@param List<Diagnostic> problems
@template.part.layout(page = page, title = "Problem", area = "", content = @`
  <div class="head"><h1>${problems.size() == 1 ? "There is a problem" : "There are " + problems.size() + " problems"}</h1></div>
  @template.part.problems(problems)
  <p class="actions"><a class="button" href="/">Project</a><a class="button" href="/runs">Job tracker</a></p>
`)
