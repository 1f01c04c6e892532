package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// JSONFiles returns a file, or every .json file of a folder and its subfolders in order of name, but for hidden ones.
func JSONFiles(path string) ([]string, error) { return jsonFiles(path, 0) }

// jsonFiles follows links, which a folder that is mounted from elsewhere may be made of.
func jsonFiles(path string, depth int) ([]string, error) {
	const maxDepth = 16
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && (depth == 0 || strings.EqualFold(filepath.Ext(path), ".json")):
		return []string{path}, nil
	case !info.IsDir():
		return nil, nil
	case depth > maxDepth:
		return nil, fmt.Errorf("%s: the folders nest more than %d deep", path, maxDepth)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") {
			continue
		}
		more, err := jsonFiles(filepath.Join(path, e.Name()), depth+1)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}
